import SatchelCore
import SatchelFormat
import SatchelStorage

/// Lists and shows the depot's reports.
package struct Reports {
  let store: DepotStore
  let photos: any PhotoStorage

  package func id(matching typed: String) throws -> ReportID {
    try store.read { try $0.reportID(matching: typed) }
  }

  package func all(_ filter: ReportFilter = ReportFilter()) throws -> [DepotReport] {
    var reports: [DepotReport] = []
    try reading(filter) { forEach in try forEach { reports.append($0) } }
    return reports
  }

  package func page(_ filter: ReportFilter, after last: DepotReport?, limit: Int) throws
    -> [DepotReport]
  {
    var page: [DepotReport] = []
    guard limit > 0 else { return page }
    try store.read { db in
      try db.scanReports(filter.resolved(in: db), after: last) { report, _ in
        page.append(report)
        return page.count < limit
      }
    }
    return page
  }

  /// Lets `body` go through one state of the reports, one at a time and as often as it likes.
  package func reading<Value>(
    _ filter: ReportFilter,
    _ body: (_ forEach: ((DepotReport) throws -> Void) throws -> Void) throws -> Value
  ) throws -> Value {
    try store.read { db in
      let filter = try filter.resolved(in: db)
      return try body { visit in try db.forEachReport(filter) { report, _ in try visit(report) } }
    }
  }

  package func detail(of id: ReportID) throws -> DepotReportDetail {
    try store.read { try detail(of: id, $0) }
  }

  /// A report as a person is about to see it. Its head then counts as the one that was shown (C3).
  package func show(_ id: ReportID) throws -> DepotReportDetail {
    let (detail, shownHeads) = try store.read { db in
      (try self.detail(of: id, db), try db.operations(of: id).filter(\.isOpen).map(\.shownHead))
    }
    let revision = detail.report.revision ?? 0
    if !detail.proposals.isEmpty, shownHeads.contains(where: { $0 != revision }) {
      try store.write { try $0.setShownHead(revision, of: id) }
    }
    return detail
  }

  /// Notes the revision that a person has read at the command line, where a mark cannot name it (W1).
  ///
  /// - Parameter earlier: If given, it is noted only if they had read that one.
  package func noteShown(_ id: ReportID, revision: Int, after earlier: Int? = nil) throws {
    let shown = try store.read { try $0.shownRevision(of: id) }
    guard shown != revision, earlier.isNil(or: shown ?? -1) else { return }
    try store.write { try $0.setShownRevision(revision, of: id) }
  }

  package func open(_ photo: HeldPhoto) throws -> (any ByteSource)? {
    photo.isHeld ? try photos.open(photo.photo.sha256) : nil
  }

  func detail(of id: ReportID, _ db: DepotReadTransaction) throws -> DepotReportDetail {
    guard let report = try db.report(id) else { throw SatchelError.noSuchReport(id) }
    let catalog = try db.catalog()
    let links = try db.history(of: id, account: report.account)
    let history = try db.operations(of: id).map { try $0.historyItem() }
    let head = history.first { $0.operation.id == links.head?.id }?.operation
    let proposals = history.filter(\.waitsForDecision).map { item in
      let base = links.effectiveBase(from: item.operation.base, of: item.operation.author.deviceID)
      let common = history.first { base == .operation($0.operation.id) }?.operation
      return (item, catalog.compare(base: common, proposal: item.operation, head: head))
    }
    let shown = head ?? history.last?.operation
    let uploads = try db.uploads(to: id).map { try $0.record().photo }
    let photos = try (shown.map(db.files) ?? []).map {
      try held($0, for: $1, isUploaded: uploads.contains($0), db)
    }
    let answers = try head.map(catalog.migratedAnswers)
    func rules(of operation: ReportOperation, on form: Digest) throws -> ReportRules? {
      var context = FillingContext(of: operation)
      context.lists = try db.entityTables(for: catalog[form]?.source)
      return catalog[form].map { ReportRules(db.logic(of: $0), in: context) }
    }
    let flags = head.map {
      catalog.flags(on: $0, photos: photos.map(\.photo), logic: db.logic)
    }
    return DepotReportDetail(
      report: report, answers: answers,
      rules: try shown.flatMap { try rules(of: $0, on: answers?.form.hash ?? $0.formHash) },
      flags: flags ?? [], photos: photos, history: history,
      reviews: try db.reviews(of: id).compactMap { try? $0.review() },
      warnings: report.review == .returned
        ? try Reviews.warnings(onReturningTo: report.account, db) : [],
      assignment: try ifUndamaged { try report.assignmentID.flatMap(db.assignment) }?.assignment,
      proposals: proposals,
      submission: try shown.flatMap { operation in
        try operation.photos.first(where: \.isSubmission).map {
          try held($0, for: operation.author.account, isUploaded: false, db)
        }
      },
      duplicates: try db.duplicates(of: id).map(\.id),
      reasons: try Dictionary(
        uniqueKeysWithValues: proposals.map {
          try ($0.0.id, reasons(forHolding: $0.0, of: report, catalog, db))
        }))
  }

  private func held(
    _ photo: Photo, for account: String, isUploaded: Bool, _ db: DepotReadTransaction
  ) throws -> HeldPhoto {
    let isHeld = try db.holds(photo.sha256, for: account)
    return HeldPhoto(
      photo: photo, isHeld: isHeld, path: isHeld ? photos.readableFile(of: photo.sha256) : nil,
      isUploaded: isUploaded)
  }

  /// Which checks a phone's submission has failed (P5).
  private func reasons(
    forHolding item: HistoryItem, of report: DepotReport, _ catalog: FormCatalog,
    _ db: DepotReadTransaction
  ) throws -> [FieldFault] {
    let operation = item.operation
    var reasons = (operation.submission?.problems ?? []).map { FieldFault("", $0.translated) }
    guard item.code == .submissionHeld else { return reasons }
    switch catalog.fit(of: operation) {
    case .checked(let faults): reasons += catalog.translated(faults, of: operation)
    case .unsupported:
      reasons.append(
        FieldFault("", tr("Its version of the form is retired, or is not this depot's.")))
    }
    if let original = report.duplicateOf {
      reasons.append(FieldFault("", tr("It changes a duplicate of the report \(original.short).")))
    } else if let instance = operation.submission?.instanceID, reasons.isEmpty,
      try db.hasAccepted(instance: instance, outside: report.id)
    {
      reasons.append(
        FieldFault("", tr("Another report has the same instance, with other answers.")))
    } else if let instance = operation.submission?.instanceID,
      try db.hasErased(instance: Digest(ofInstance: instance))
    {
      reasons.append(
        FieldFault(
          "",
          tr(
            "An erased report had the same instance, with other answers. If this is the same person's, erase it too."
          )))
    }
    return reasons
  }
}
