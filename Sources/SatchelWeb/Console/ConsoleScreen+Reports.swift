import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelHTML
import SatchelHTTP
import SatchelPhotos
import SatchelPlatform
import SatchelStorage
import SatchelTables

/// Reviewing, reading and downloading reports.
extension ConsoleScreen {
  func review() throws -> Response {
    let (proposals, damage) = try depot.decisions.waiting()
    let page = try Parts.paged(proposals, request)
    let rows = page.items.map { proposal -> [HTML] in
      let operation = proposal.operation
      return [
        "<bdi>\(operation.author.account)</bdi>",
        "<bdi>\(operation.assignmentID ?? operation.formID)</bdi>",
        "\(Parts.reason(proposal.code))", "\(proposal.received.day)",
        #"<a class="button" href="\#(link("report", ["id": operation.reportID]))">Compare</a>"#,
      ]
    }
    return try show(
      "Review", "\(Parts.warnings(damage))",
      Parts.table(
        ["From", "Assignment", "Why", "Since", ""], rows,
        whenEmpty: "No report waits for a decision."),
      page.links, waitingDevices())
  }

  func decide() throws -> Response {
    let outcome: Decision.Outcome = try request.choice(
      "outcome", among: ["accept": .accepted, "dismiss": .dismissed])
    let result = try depot.decisions.decide(
      depot.decisions.operationID(matching: request.require("operation")), outcome,
      by: request.require("name"), reason: request.require("reason"),
      shownHead: request.shownRevision())
    guard !result.warnings.isEmpty else { return Response(redirect: "review") }
    return try show(
      "Decided, with a note", "\(Parts.warnings(result.warnings))",
      #"<a class="button primary" href="review">Go on</a>"#)
  }

  func reports() throws -> Response {
    var filter = ReportFilter()
    filter.text = request.filled("text")
    filter.account = request.filled("account")
    filter.onlyMissingPhotos = request["missing"] != nil
    filter.includesUnaccepted = true
    let before = try request.value("before", expecting: "a report's ID") { ReportID($0) }
    filter.newest = (Parts.pageSize + 1, before)
    let reports = try depot.reports.all(filter)
    let rows = reports.prefix(Parts.pageSize).map { report -> [HTML] in
      [
        #"<a href="\#(link("report", ["id": report.id]))">\#(report.id.short)</a>"#,
        "<bdi>\(report.account)</bdi>", "<bdi>\(report.formID)</bdi>",
        "<bdi>\(report.assignmentID ?? "")</bdi>",
        "\(report.received.day)",
        "\(report.duplicateOf.map { "Duplicate of \($0.short)" } ?? report.revision.map { "Revision \($0)" } ?? "Not accepted") \(if: report.missingPhotoCount > 0, Parts.badge("\(report.missingPhotoCount.counted("photo")) missing", kind: "warn"))",
      ]
    }
    let older = link(
      "reports",
      [
        "text": filter.text, "account": filter.account, "missing": request["missing"],
        "before": reports.prefix(Parts.pageSize).last?.id,
      ])
    return try show(
      "Reports",
      #"<form class="row">\#(Parts.input("Answer, assignment or report ID", name: "text", value: filter.text, type: "search"))\#(try accountChooser(filter.account))<button>Search</button></form>"#,
      Parts.table(
        ["Report", "From", "Form", "Assignment", "Received", "State"], rows,
        whenEmpty: "No reports fit."),
      reports.count > Parts.pageSize ? #"<a class="button" href="\#(older)">Older</a>"# : "")
  }

  func report() throws -> Response {
    let detail = try depot.reports.show(depot.reports.id(matching: request.require("id")))
    let forms = try depot.forms.catalog()
    let report = detail.report
    let content = ReportContent(
      payload: detail.payload ?? detail.history.last?.operation.payload ?? .emptyObject, photos: [])
    let wording = detail.rules?.wording(of: content) ?? AnswerWording(nil)
    let flags = detail.flags.map {
      "<li><bdi>\(wording.sentence(for: $0).reason)</bdi></li>" as HTML
    }
    let figures = detail.photos.map { held in
      Parts.figure(
        held.photo, at: link("photo", ["id": report.id, "hash": held.photo.sha256]),
        isHere: held.isHeld,
        slot: held.photo.field.map(wording.label(of:)))
    }
    let proposals = detail.proposals.map { item, comparison -> HTML in
      let reasons = (detail.reasons[item.id] ?? []).map {
        "<li><bdi>\(wording.sentence(for: $0).reason)</bdi></li>" as HTML
      }
      return """
        <section class="proposal"><h2>\(item.operation.kind == .concede ? "A withdrawal" : "A proposal") by <bdi>\(item.operation.author.by)</bdi>: \(Parts.reason(item.verdict?.code))</h2>
        \(if: !reasons.isEmpty, "<ul>\(reasons)</ul>")\(Parts.comparison(comparison, in: wording, proposal: "Proposal", head: "Depot", isChoosing: false))
        <form method="post" action="\(link("decide", ["operation": item.operation.id, "head": report.revision ?? 0]))">
        \(Parts.input("Your name", name: "name", value: console.clerk, isRequired: true))<label class="field">Reason<textarea name="reason" rows="2" required></textarea></label>
        <div class="buttons"><button name="outcome" value="accept" class="primary">Accept the proposal</button><button name="outcome" value="dismiss">Dismiss it</button></div></form></section>
        """
    }
    let facts = [
      report.account, report.assignmentID,
      report.revision.map { "revision \($0)" } ?? "not accepted", "\(report.id)",
    ].compactMap { $0 }
    return try show(
      detail.answers?.form.title ?? report.formID,
      #"<p dir="auto">\#(facts.joined(separator: " · "))</p>\#(duplicates(of: detail))\#(proposals)"#,
      flags.isEmpty
        ? ""
        : #"<div class="notice warn"><strong>Flagged by the form's rules</strong><ul>\#(flags)</ul></div>"#,
      detail.answers.map {
        "<h2>Answers</h2>\(Parts.answers($0.leftBehind.json.adding($0.payload), in: wording))"
      } ?? "",
      #"<div class="photos">\#(figures)</div>"#,
      Parts.history(detail.history, forms: forms, rules: detail.rules),
      #"<div class="buttons">\#(Parts.button("Download its evidence package", posting: link("evidence", ["id": report.id])))</div>"#
    )
  }

  private func duplicates(of detail: DepotReportDetail) -> HTML {
    func links(_ ids: [ReportID]) -> [HTML] {
      ids.map { #" <a href="\#(link("report", ["id": $0]))">\#($0.short)</a>"# }
    }
    if let original = detail.report.duplicateOf {
      return
        #"<p class="notice">A phone sent this to two devices. The report that counts is\#(links([original])).</p>"#
    }
    let notice: HTML =
      #"<p class="notice">A phone also sent this to another device, as\#(links(detail.duplicates)). It counts once, and all the files are shown here.</p>"#
    return "\(if: !detail.duplicates.isEmpty, notice)"
  }

  func photo() throws -> Response? {
    let photos = try depot.reports.detail(of: depot.reports.id(matching: request.require("id")))
      .photos
    guard let held = photos.first(where: { $0.photo.sha256.description == request["hash"] }),
      let content = try depot.reports.open(held)
    else { return nil }
    return try Response(
      photo: held.photo, content: content,
      thumbnailBy: request["small"] == nil ? nil : JPEGShrinker())
  }

  func downloads() throws -> Response {
    let forms = Set(try depot.forms.catalog().entries.map(\.form.id)).sorted().map { ($0, $0) }
    let formats = [
      ("xlsx", "Excel workbook"), ("csv", "CSV"), ("geojson", "Map (GeoJSON)"),
      ("jsonl", "JSON Lines"),
    ]
    return try show(
      "Downloads",
      """
      <h2>A table of reports</h2><form method="post" action="table" class="row">\(Parts.select("Form", name: "form", options: forms))
      \(Parts.select("As", name: "format", options: formats))<button class="primary">Download the table</button></form>
      <h2>An evidence package</h2><form method="post" action="evidence" class="row">\(try accountChooser(nil))\(Parts.select("Form", name: "form", options: [("", "All")] + forms))
      \(Parts.input("Received from", name: "from", type: "date"))\(Parts.input("Until", name: "until", type: "date"))<button class="primary">Download the package</button></form>
      <p>Hand over this fingerprint by another way than the package: <code>\(depot.signingKey.fingerprint)</code></p>
      <p>\(EvidenceClaim.proves) \(EvidenceClaim.doesNotProve)</p>
      """)
  }

  func downloadTable() throws -> Response {
    let form = try request.require("form")
    let format =
      try request.value("format", expecting: "a kind of table", ExportFormat.init) ?? .csv
    return try download(form, format.rawValue) {
      try depot.tables.export(of: form, as: format, to: $0).warnings
    }
  }

  func downloadEvidence() throws -> Response {
    var filter = ReportFilter(account: request.filled("account"), formID: request.filled("form"))
    filter.from = try request.day("from")
    filter.until = try request.day("until")
    let id = try request["id"].map(depot.reports.id)
    return try download("evidence-\(id?.short ?? "\(depot.environment.now().day)")", "zip") {
      try depot.evidence.write(of: id.map { [$0] }, filter: filter, to: $0).warnings
    }
  }

  /// The file is made in the store's scratch folder, and has no name there by the time it is sent.
  /// A download cannot show warnings, so any come first, on a page of their own.
  private func download(_ stem: String, _ fileExtension: String, write: (Path) throws -> [Warning])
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
    let fields = request.parameters.map {
      #"<input type="hidden" name="\#($0.name)" value="\#($0.value)">"# as HTML
    }
    return try show(
      "Before you download", "\(Parts.warnings(warnings))",
      #"<form method="post" action="\#(link(request.page, ["anyway": 1]))">\#(fields)<button class="primary">Download it all the same</button></form>"#
    )
  }

  private func accountChooser(_ chosen: String?) throws -> HTML {
    Parts.select(
      "From", name: "account",
      options: [("", "Everyone")] + (try depot.accounts.all().map { ($0.name, $0.name) }),
      chosen: chosen)
  }
}
