import SatchelCore
import SatchelStorage

/// A photo, with its file if the depot holds it.
public struct HeldPhoto: Sendable, JSONRepresentable {
  /// The report's entry for it.
  public let photo: Photo
  package let path: Path?
  /// An app with no keys added it, and it is in no operation.
  package let isUploaded: Bool

  /// Where its file lies in the store, or nil if it has not arrived. Only read it.
  public var filePath: String? { path?.description }

  package var json: JSONValue {
    photo.json.adding(
      .record([
        "reduced": photo.original != nil, "uploaded": isUploaded, "missing": path == nil,
        "path": path,
      ]))
  }
}

/// All that the depot knows of one report.
public struct DepotReportDetail: Sendable, JSONRepresentable {
  /// The report as a list shows it.
  public let report: DepotReport
  /// The head, on the newest form version that it can be migrated to (V14).
  package let answers: MigratedAnswers?
  /// The photos of its head, and then any that an app with no keys added.
  public let photos: [HeldPhoto]
  /// Its operations, in the order of their arrival.
  public let history: [HistoryItem]
  /// For each proposal that waits for a decision, how it differs from the head.
  package let proposals: [(item: HistoryItem, comparison: Comparison)]

  /// The head's answers, on the newest form version that they migrate to. Nil if there is no head.
  public var payload: JSONValue? { answers?.payload }

  /// Returns how an open proposal differs from the head, or nil if it is not one of this report's.
  public func comparison(for proposal: OperationID) -> Comparison? {
    proposals.first { $0.item.id == proposal }?.comparison
  }

  package var json: JSONValue {
    report.json.adding(
      .record([
        "schemaVersion": answers?.form.version, "payload": answers?.payload,
        "leftBehind": answers?.leftBehind,
        "photos": photos, "history": history,
        "proposals": proposals.map {
          JSONValue.record(["operationId": $0.item.operation.id, "fields": $0.comparison])
        },
      ]))
  }
}

extension DepotEngine {
  package func reportId(matching typed: String) throws -> ReportID {
    try store.reportId(matching: typed)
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
    let (catalog, links) = (try store.catalog(), try store.history(of: id, account: report.account))
    let history = try store.operations(of: id).map { try $0.historyItem() }
    let head = history.first { $0.operation.id == links.head?.id }?.operation
    let proposals = history.filter { $0.isOpen && $0.verdict?.canBeDecided == true }.map { item in
      let base = links.effectiveBase(from: item.operation.base, of: item.operation.author.deviceId)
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
      uploads: try store.uploads(to: operation.reportId).map { try $0.record().photo })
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
    filter.form = try filter.form.map { try store.catalog().id(matching: $0) }
    return filter
  }
}
