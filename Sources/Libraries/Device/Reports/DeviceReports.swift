import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Lists and shows the device's reports.
package struct DeviceReports {
  let store: DeviceStore
  let identity: DeviceIdentity
  let photos: any PhotoStorage
  let environment: Environment

  package func id(matching typed: String) throws -> ReportID {
    try store.read { try $0.reportID(matching: typed) }
  }

  package func counts() throws -> ReportCounts { try store.read { try $0.counts() } }

  /// In creation order.
  package func all(in state: ReportState? = nil) throws -> [ReportSummary] {
    try store.read { try $0.summaries(in: state) }
  }

  func page(in state: ReportState?, after last: ReportSummary?, limit: Int) throws
    -> [ReportSummary]
  {
    try store.read { try $0.summaries(in: state, after: last?.number, limit: max(0, limit)) }
  }

  package func newest(
    in state: ReportState?, after last: ReportSummary? = nil, skipping: Int = 0, limit: Int
  ) throws
    -> [ReportSummary]
  {
    try store.read {
      try $0.newestSummaries(
        in: state, before: last?.number, skipping: skipping, limit: max(0, limit))
    }
  }

  package func returned() throws -> [ReportSummary] {
    try store.read { try $0.returnedSummaries() }
  }

  /// Nil once it has been cleared.
  package func summary(ifKept id: ReportID) throws -> ReportSummary? {
    try store.read { try $0.summary(of: id) }
  }

  package func detail(of id: ReportID, on screen: ScreenState? = nil) throws -> DeviceReportDetail {
    try store.read { db in try detail(of: db.existingReport(id), on: screen, db) }
  }

  /// A report as a person is about to see it. Its head then counts as the one that was shown (C2).
  package func show(_ id: ReportID, on screen: ScreenState? = nil) throws -> DeviceReportDetail {
    let (report, detail) = try store.read { db in
      let report = try db.existingReport(id)
      return (report, try self.detail(of: report, on: screen, db))
    }
    if report.situation != .nothingToSettle, report.shownHead != report.head {
      try store.write { db in try db.setShownHead(report.head, of: report.number) }
    }
    return detail
  }

  package func hasPhoto(_ hash: Digest) throws -> Bool { try store.read { try $0.hasPhoto(hash) } }

  package func openPhoto(_ hash: Digest) throws -> any ByteSource { try photos.open(hash) }

  /// Nil if this device does not have it.
  func contents(of photo: Photo) throws -> Bytes? {
    guard try hasPhoto(photo.sha256) else { return nil }
    guard let bytes = try? openPhoto(photo.sha256).allBytes(), Digest(of: bytes) == photo.sha256
    else {
      throw SatchelError(
        .photoUnreadable, tr("The photo \(photo.name) is missing or has changed on the disk."),
        hint: tr("Amend the report and attach it again."))
    }
    return bytes
  }

  private func detail(of report: StoredReport, on screen: ScreenState?, _ db: DeviceReadTransaction)
    throws
    -> DeviceReportDetail
  {
    let history = try db.history(of: report)
    let finder = try RuleFinder(db, as: identity, on: screen, environment)
    let draft = try db.draft(of: report.number)
    let items = try history.operations.map(db.historyItem)
    func item(_ stored: StoredOperation?) -> HistoryItem? {
      items.last { $0.operation.id == stored?.id }
    }
    let local = item(history.local)?.operation
    let head = item(history.head)?.operation
    guard let summary = try db.summary(of: report.id),
      let rules = try draft.map({ try finder.rules(for: $0, of: report) })
        ?? local.map(finder.rules)
    else {
      throw SatchelError.storeDamaged(tr("the report \(report.id) has no content."))
    }

    let content = ReportContent(
      payload: draft?.payload ?? local?.payload ?? .emptyObject,
      photos: draft?.photos ?? local?.photos ?? [])
    let isContested = report.state == .conflict || (summary.code == .dismissed && head != nil)
    let comparison =
      isContested
      ? local.map {
        finder.catalog.compare(
          base: item(history.local.flatMap(history.commonBase))?.operation, proposal: $0, head: head
        )
      } : nil
    var paths: [Digest: Path] = [:]
    for hash in content.photos.map(\.sha256) where try db.hasPhoto(hash) {
      paths[hash] = photos.readableFile(of: hash)
    }
    return DeviceReportDetail(
      summary: summary, rules: rules, content: content,
      photos: content.photos.withoutSubmission.adding(uploads: try db.uploads(to: report.number)),
      draft: draft,
      headPayload: head?.payload,
      faults: draft == nil
        ? item(history.refused).map {
          finder.catalog.translated($0.verdict?.faults ?? [], of: $0.operation)
        } ?? [] : try rules.finish(content).faults,
      comparison: comparison, history: items, paths: paths)
  }
}
