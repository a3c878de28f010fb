import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import SatchelTables

/// Tables and evidence packages of the reports that a filter finds.
struct DownloadsPage: ConsolePart {
  let screen: ConsoleScreen

  func downloads() throws -> Response {
    let query = ListQuery(request)
    let chosen = try chosenReports(query)
    // Whatever is downloaded from this page has the same sample.
    let only = Parts.hidden((chosen ?? []).map { ("only", "\($0)") })
    let forms = try depot.forms.catalog()
    let form = try query["form"].map(forms.id)
    let newest = try (form.map { [$0] } ?? forms.options.map(\.value)).compactMap { id in
      try forms.versions(of: id).last.map(depot.forms.logic)
    }
    let languages = Set(newest.flatMap(\.languages)).subtracting(["default", ""])
    let places =
      form == nil
      ? [] : TableLayout(newest.map { $0.outline(.bare) }).places.map { ($0.name, $0.name) }
    let placeField = Parts.select(
      tr("A map shows"), name: "place", options: [("", tr("The form’s own place"))] + places)
    let waitingCount = try depot.tables.waitingCount(on: form)
    let waiting = tr(
      "Waiting for a decision: \(waitingCount, "report"). What waits is in no table.")
    let wordings =
      [("", tr("By their names")), ("default", tr("By their labels"))]
      + languages.sorted().map { ($0, tr("By their labels in \($0)")) }
    // Not translated: those are the names of programs.
    let formats = [
      ("xlsx", tr("Excel workbook")), ("csv", "CSV"), ("geojson", tr("Map (GeoJSON)")),
      ("jsonl", "JSON Lines"), ("dta", "Stata"), ("sav", "SPSS"),
      ("odk", tr("ODK Central’s zip, for scripts")),
    ]
    let formField =
      query["form"] == nil ? Parts.select(tr("Form"), name: "form", options: forms.options) : ""
    return try screen.show(
      tr("Download"),
      """
      <p>\(try chosen.map { tr("Only the \($0.count, "chosen report").") } ?? scope(of: query, forms)) <a href="\(query.link("reports"))">\(tr("Change that"))</a></p>
      <form class="row" action="downloads">\(Parts.hidden(query.fields))\
      \(Parts.input(tr("Only a random sample of"), name: "sample", value: request["sample"], type: "number", isRequired: true))<button>\(tr("Draw it"))</button></form>
      \(if: waitingCount > 0, #"<p>\#(waiting) <a href="review">\#(tr("Decide"))</a></p>"#)
      <div class="panels"><section><h2>\(tr("A table"))</h2><form method="post" action="\(query.link("table"))">\(only)
      <div class="row">\(formField)\(Parts.select(tr("As"), name: "format", options: formats))\(Parts.select(tr("Choices"), name: "labels", options: wordings))\(if: places.count > 1, placeField)</div>
      \(Parts.tick(tr("With the photos, in one zip file"), name: "photos", isOn: true))
      \(Parts.tick(tr("A column of 0 and 1 for each choice"), name: "choices"))\(Parts.tick(tr("With CSV, a file for each repeat"), name: "repeats"))
      \(Parts.tick(tr("The plan’s columns, and its rows with no report"), name: "plan"))
      <div class="buttons"><button class="primary">\(tr("Download the table"))</button></div></form></section>
      <section><h2>\(tr("An evidence package"))</h2><p>\(EvidenceClaim.proves) \(EvidenceClaim.doesNotProve)</p>
      <p><a href="sheet">\(tr("Hand over the fingerprint sheet by another way than the package."))</a></p>
      <form method="post" action="\(query.link("evidence"))">\(only)\(Parts.tick(tr("With the whole ledger, to show that nothing is left out"), name: "whole"))
      <div class="buttons"><button>\(tr("Download the package"))</button></div></form></section></div>
      """)
  }

  /// Those that were ticked, or a sample. Nil for all that fit.
  private func chosenReports(_ query: ListQuery) throws -> [ReportID]? {
    if let count = try request.number("sample") {
      try Limit.sampledReports.check(count)
      return try depot.office().sample(max(1, count), of: query.reportFilter())
    }
    guard request.method == "POST", request["all"] == nil else { return nil }
    return try MarksPanel(screen: screen).tickedReports().map(\.id)
  }

  private func scope(of query: ListQuery, _ forms: FormCatalog) throws -> String {
    let people = try People(at: depot)
    let answers = try query.reportFilter().answers
    let columns =
      answers.isEmpty
      ? []
      : try query["form"].map {
        try screen.office().columns(of: forms.id(matching: $0), in: screen.language)
      }
    let conditions = answers.map {
      tr("where \(ListQuery.sentence(for: $0, among: columns ?? []))")
    }
    let parts =
      [
        query["form"].map { tr("on \(forms.title(of: $0))") },
        query["account"].map { tr("from \(people[$0])") },
        query["filledBy"].map { tr("filled in by \($0)") },
        query["assignment"].map { tr("on the assignment \($0)") },
        query["review"].flatMap(ReviewState.init).map { tr("that are \($0.title.lowercased())") },
        query["from"].map { tr("received from \($0)") },
        query["until"].map { tr("received until \($0)") },
        query["filledFrom"].map { tr("filled in from \($0)") },
        query["filledUntil"].map { tr("filled in until \($0)") },
        query["text"].map { tr("with the words “\($0)”") },
        query["flagged"].map { _ in tr("that are flagged") },
        query["missing"].map { _ in tr("with photos missing") },
      ].compactMap { $0 } + query.planValues.map { tr("where \($0) is \($1)") } + conditions
    return parts.isEmpty ? tr("All reports.") : tr("All reports \(parts.joined(separator: ", ")).")
  }

  func downloadTable() throws -> Response {
    let form = try request.require("form")
    let format =
      try request.value("format", expecting: tr("a kind of table"), TableKind.init) ?? .csv
    // ODK's layout has its photos inside it, and takes none of the other options.
    let isFixed = format == .odk
    var options = TableOptions()
    options.labelLanguage = isFixed ? nil : request.filled("labels")
    options.splitsChoices = request["choices"] != nil
    options.splitsRepeats = format.splitsRepeats || (request["repeats"] != nil && format == .csv)
    options.includesPlan = request["plan"] != nil && !isFixed
    options.place = request.filled("place")
    let filter = try downloadFilter()
    let hasPhotos = request["photos"] != nil && !isFixed

    func export(to path: Path) throws -> [Warning] {
      let wanted = TableRequest(
        format.writer, to: path, photosTo: hasPhotos ? path.folder / "photos" : nil,
        options: options)
      return try depot.tables.export(of: form, wanted, filter: filter).warnings
    }
    guard hasPhotos || options.splitsRepeats else {
      return try download(form, format.fileExtension, write: export)
    }
    return try download(form, "zip") { zip in
      let files = depot.environment.files
      let folder = zip.folder / "contents"
      try files.makeFolders(folder, isPrivate: true)
      let warnings = try export(
        to: folder / "\(SafeNames.stem(from: form)).\(format.fileExtension)")
      try files.write(zip) { sink in
        try withoutActuallyEscaping(sink) { sink in
          let archive = try ArchiveWriter(.zip, modified: depot.environment.now(), sink: sink)
          try archive.setCompression(!hasPhotos)
          try archive.move(contentsOf: folder, files)
          try archive.finish()
        }
      }
      return warnings
    }
  }

  func downloadEvidence() throws -> Response {
    let filter = try downloadFilter()
    let id = try request["id"].map(depot.reports.id)
    return try download("evidence-\(id?.short ?? "\(depot.environment.now().day)")", "zip") {
      try depot.evidence.write(
        of: id.map { [$0] }, filter: filter, to: $0, withWholeLedger: request["whole"] != nil
      ).warnings
    }
  }

  private func downloadFilter() throws -> ReportFilter {
    let filter = try ListQuery(request).reportFilter()
    guard !filter.onlyUnaccepted else {
      throw SatchelError(
        .wrongState, tr("Reports that are not accepted are in no table."),
        hint: tr("Decide on them first. Each has an evidence package on its own page."))
    }
    let narrowed = try depot.narrowed(filter)
    return request["only"] == nil
      ? narrowed : narrowed.limited(to: request.all("only").compactMap { ReportID($0) })
  }

  /// The file is made in the store's scratch folder, and has no name there by the time it is sent.
  /// A download cannot show warnings, so any come first, on a page of their own.
  func download(_ stem: String, _ fileExtension: String, write: (Path) throws -> [Warning])
    throws -> Response
  {
    try depot.environment.staging(in: depot.scratch.path) { staging in
      let folder = try staging.newPath()
      let path = folder / "\(SafeNames.stem(from: stem)).\(fileExtension)"
      let files = depot.environment.files
      try files.makeFolders(folder, isPrivate: true)
      let warnings = try write(path)
      guard warnings.isEmpty || request["anyway"] != nil else { return try confirm(warnings) }
      return Response(download: try files.open(path), stem: stem, fileExtension: fileExtension)
    }
  }

  private func confirm(_ warnings: [Warning]) throws -> Response {
    try screen.show(
      tr("Before you download"),
      """
      \(Parts.warnings(warnings))<form method="post" action="\(link(request.page, ["anyway": 1]))">\(Parts.hidden(request.parameters))
      <button class="primary">\(tr("Download it all the same"))</button></form>
      """)
  }
}
