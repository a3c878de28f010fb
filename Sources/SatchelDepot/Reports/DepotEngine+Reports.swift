import SatchelCore

extension DepotEngine {
  package func reportID(matching typed: String) throws -> ReportID {
    try store.reportID(matching: typed)
  }

  package func forEachReport(
    _ filter: ReportFilter = ReportFilter(), _ body: (DepotReport) throws -> Void
  ) throws {
    try store.read { try store.forEachReport(resolved(filter)) { report, _ in try body(report) } }
  }

  package func reports(_ filter: ReportFilter = ReportFilter()) throws -> [DepotReport] {
    var reports: [DepotReport] = []
    try forEachReport(filter) { reports.append($0) }
    return reports
  }

  /// A report as a person is about to see it. Its head then counts as the one that was shown (C3).
  package func show(_ id: ReportID) throws -> DepotReportDetail {
    let (detail, shown) = try store.read {
      (try self.detail(of: id), try store.operations(of: id).filter(\.isOpen).map(\.shownHead))
    }
    let revision = detail.report.revision ?? 0
    if !detail.proposals.isEmpty, shown.contains(where: { $0 != revision }) {
      try store.change { _ in try store.setShownHead(revision, of: id) }
    }
    return detail
  }

  package func detail(of id: ReportID) throws -> DepotReportDetail {
    guard let report = try store.report(id) else {
      throw SatchelError(
        .notFound, "There is no report \(id).", hint: "`satchel depot reports --all` lists them.")
    }
    let catalog = try store.catalog()
    let links = try store.history(of: id, account: report.account)
    let history = try store.operations(of: id).map { try $0.historyItem() }
    let head = history.first { $0.operation.id == links.head?.id }?.operation
    let proposals = history.filter { $0.isOpen && $0.verdict?.canBeDecided == true }.map { item in
      let base = links.effectiveBase(from: item.operation.base, of: item.operation.author.deviceID)
      let common = history.first { base == .operation($0.operation.id) }?.operation
      return (item, catalog.compare(base: common, proposal: item.operation, head: head))
    }
    return DepotReportDetail(
      report: report, answers: try head.map { try answers(of: $0, catalog) },
      photos: try heldPhotos(of: head ?? history.last?.operation), history: history,
      proposals: proposals)
  }

  func answers(of head: ReportOperation, _ catalog: FormCatalog) throws -> MigratedAnswers {
    catalog.migrate(head.payload, from: try catalog.form(withHash: head.formHash))
  }

  /// Its own, and those uploaded to its report.
  func allPhotos(of operation: ReportOperation) throws -> [Photo] {
    operation.photos.adding(
      uploads: try store.uploads(to: operation.reportID).map { try $0.record().photo })
  }

  private func heldPhotos(of operation: ReportOperation?) throws -> [HeldPhoto] {
    guard let operation else { return [] }
    return try allPhotos(of: operation).map {
      HeldPhoto(
        photo: $0,
        path: try store.holds($0.sha256, for: operation.author.account)
          ? photos.path(of: $0.sha256) : nil, isUploaded: !operation.photos.contains($0))
    }
  }

  /// The filter with its names spelt as the store spells them.
  func resolved(_ filter: ReportFilter) throws -> ReportFilter {
    var filter = filter
    filter.account = try filter.account.map { try AccountBook(store).existing($0).name }
    filter.formID = try filter.formID.map { try store.catalog().id(matching: $0) }
    return filter
  }
}
