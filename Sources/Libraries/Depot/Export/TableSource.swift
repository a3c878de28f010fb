import SatchelCore
import SatchelFormat
import SatchelPlatform

/// One state of a form's reports, as a table reads it. Each pass meets the same rows and the same damage.
final class TableSource {
  private(set) var rowCount = 0
  private(set) var unvisitedCount = 0
  private(set) var warnings: [Warning] = []
  /// The table must not point to these.
  var damagedPhotos = Set<Digest>()

  private let depots: [any TableRecords]
  private let filter: ReportFilter
  private let options: TableOptions
  private let environment: Environment

  private let versions: [PublishedForm]
  /// By the hashes of their forms. Empty unless labels are wanted.
  private var logics: [Digest: any FormLogic] = [:]

  init(
    _ depots: [any TableRecords], filter: ReportFilter, options: TableOptions,
    _ environment: Environment
  ) throws {
    self.depots = depots
    self.filter = filter
    self.options = options
    self.environment = environment
    let published = depots.flatMap { depot in
      depot.catalog.versions(of: filter.formID ?? "").map { (depot, entry: $0) }
    }
    var seen = Set<Digest>()
    let distinct = published.filter { seen.insert($0.entry.form.hash).inserted }
    versions = distinct.map(\.entry).sorted { $0.version < $1.version }
    guard let language = options.labelLanguage else { return }
    for (depot, entry) in distinct { logics[entry.form.hash] = depot.logic(of: entry) }
    let known = Set(logics.values.flatMap(\.languages) + ["default"]).sorted()
    guard known.contains(where: { $0.isLanguage(language) }) else {
      throw SatchelError(
        .notFound, tr("The form has no labels in \(language.abridged(to: 60))."),
        hint: tr("It has: \(known.joined(separator: ", "))."))
    }
  }

  func rows(photoPrefix: String, hasPhotoFiles: Bool) throws -> ReportRows {
    var rows = ReportRows(forms: versions.map(\.form), hasPhotoFiles: hasPhotoFiles) {
      [self] body in
      rowCount = 0
      warnings = []
      for depot in depots {
        try depot.forEachHead(withPlan: options.includesPlan) { read in
          try environment.report(
            ProgressEvent(tr("Going through the reports"), done: rowCount, countsBytes: false))
          var damage: [Warning] = []
          let row = try damage.skippingDamage {
            try read().map { try self.row(for: $0, at: depot, photoPrefix: photoPrefix) }
          }
          warnings += damage
          guard let row else { return }
          try body(row)
          rowCount += 1
        }
      }
    }
    rows.hasDepots = depots.contains { $0.depotName != nil }
    rows.options = options
    if options.includesPlan { rows.visitUnvisited = visitUnvisited }
    if let form = versions.last?.form, let wording = wording(of: .emptyObject, on: form, in: .blank)
    {
      rows.questions = form.root.leaves.map { ($0.name, wording.label(of: $0.name)) }
    }
    return rows
  }

  private func visitUnvisited(_ body: (Assignment, String?) throws -> Void) throws {
    unvisitedCount = 0
    guard let plan = PlanFilter(openBeside: filter) else { return }
    for depot in depots {
      try depot.forEachOpenAssignment(of: plan.account) { assignment in
        guard assignment.has(plan.values) else { return }
        try body(assignment, depot.depotName)
        unvisitedCount += 1
      }
    }
  }

  private func row(for stored: TableHead, at depot: any TableRecords, photoPrefix: String) throws
    -> ReportRow
  {
    let head = stored.operation
    let report = stored.report
    var names = SafeNames()
    let files = stored.photos.map { photo, isHeld -> ReportRow.PhotoFile in
      // The hash keeps a later revision's photo from taking a name that an earlier table points to.
      let stem = "\(SafeNames.stem(from: photo.stem).prefix(39))-\(photo.sha256.short)"
      let name = names.make(
        from: stem,
        fileExtension: MediaType.named(photo.mediaType).fileExtension(forFileNamed: photo.name))
      let isThere =
        isHeld && !damagedPhotos.contains(photo.sha256)
      return (photo, isThere ? "\(photoPrefix)\(report.id)/\(name)" : nil)
    }
    let answers = try depot.catalog.migratedAnswers(of: head)
    var row = ReportRow(
      head: head, account: report.account, revision: report.revision ?? 0,
      received: report.received,
      revised: report.revised, answers: answers, photos: files)
    row.review = report.review
    row.labelled = wording(of: answers.payload, on: answers.form, in: FillingContext(of: head))?
      .labelling(answers.payload)
    if options.includesPlan { row.assignment = stored.assignment }
    row.depot = depot.depotName
    return row
  }

  private func wording(of payload: JSONValue, on form: Form, in context: FillingContext)
    -> AnswerWording?
  {
    guard let logic = logics[form.hash], let typed = options.labelLanguage else { return nil }
    var context = context
    context.screen = ScreenState(language: logic.languages.first { $0.isLanguage(typed) })
    return ReportRules(logic, in: context).wording(of: ReportContent(payload: payload, photos: []))
  }
}

extension String {
  /// `Kiswahili (sw)` is meant by all of that, by `kiswahili` and by `sw`.
  fileprivate func isLanguage(_ typed: String) -> Bool {
    languageCode == typed.languageCode || prefix { $0 != "(" }.matchKey == typed.matchKey
  }
}
