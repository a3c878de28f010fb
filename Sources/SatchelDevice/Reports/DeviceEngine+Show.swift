import SatchelCore
import SatchelStorage

/// All that the device knows of one report.
public struct DeviceReportDetail: Sendable, JSONRepresentable {
  /// The report as a list shows it.
  public let summary: ReportSummary
  package let form: Form
  /// The draft, or else the version that the person sees as theirs.
  package let content: ReportContent
  /// The photos of the draft or the person's version, and then any that an app with no keys added.
  public let photos: [Photo]
  package let draft: Draft?
  /// The answers in the depot's version, if it has one.
  public let serverPayload: JSONValue?
  /// What is wrong with a draft, or why the depot rejected the report.
  public let faults: [FieldFault]
  /// Both versions side by side, if it is in conflict.
  public let comparison: Comparison?
  /// Its operations, in the order in which the device came by them.
  public let history: [HistoryItem]
  /// The files of the photos that this device has. A locked device's are encrypted, and not given.
  package let paths: [Digest: Path]

  /// The answers in the draft, or else in the version that the person sees as theirs.
  public var payload: JSONValue { content.payload }
  /// The version of its form that those answers are on.
  public var formVersion: Int { form.version }
  /// Which of the form's steps its draft is on, from 0, or nil if it has no draft.
  public var step: Int? { draft?.step }

  package var json: JSONValue {
    let photos = photos.map {
      $0.json.adding(.record(["reduced": $0.original != nil, "path": paths[$0.sha256]]))
    }
    return summary.json.adding(
      .record([
        "schemaVersion": form.version, "payload": content.payload, "photos": photos,
        "serverPayload": serverPayload,
        "faults": faults, "step": draft?.step, "leftBehind": draft?.leftBehind,
        "comparison": comparison, "history": history,
      ]))
  }
}

/// An assignment with this device's newest report on it.
public struct DeviceAssignment: Sendable, JSONRepresentable {
  /// The job.
  public let assignment: Assignment
  /// The newest report on it, or nil if none is started.
  public let report: ReportSummary?

  package var json: JSONValue {
    assignment.json.adding(.record(["reportId": report?.id, "state": report?.state]))
  }
}

extension DeviceEngine {
  /// In creation order.
  package func reports(in state: ReportState? = nil) throws -> [ReportSummary] {
    try store.summaries(in: state)
  }

  package func newestReports(in state: ReportState?, skipping: Int, limit: Int) throws
    -> [ReportSummary]
  {
    try store.newestSummaries(in: state, skipping: skipping, limit: limit)
  }

  package func detail(of id: ReportID) throws -> DeviceReportDetail {
    try store.base.read { try detail(of: stored(id)) }
  }

  package func assignments() throws -> [DeviceAssignment] {
    try store.base.read {
      try store.assignmentLines().map { line in
        let assignment = try Assignment(json: JSONValue(parsing: line))
        return DeviceAssignment(
          assignment: assignment, report: try store.summaries(ofAssignment: assignment.id).last)
      }
    }
  }

  /// A report as a person is about to see it. Its head then counts as the one that was shown (C2).
  package func show(_ id: ReportID) throws -> DeviceReportDetail {
    let (report, detail) = try store.base.read {
      let report = try stored(id)
      return (report, try self.detail(of: report))
    }
    if [.conflict, .rejected].contains(report.state), report.shownHead != report.head {
      try store.base.write { try store.setShownHead(report.head, of: report.number) }
    }
    return detail
  }

  private func detail(of report: StoredReport) throws -> DeviceReportDetail {
    let (trail, catalog, draft) = (
      try store.trail(of: report), try store.catalog(), try store.draft(of: report.number)
    )
    let history = try trail.operations.map(store.historyItem)
    func item(_ stored: StoredOperation?) -> HistoryItem? {
      history.last { $0.operation.id == stored?.id }
    }
    let (local, head) = (item(trail.local)?.operation, item(trail.head)?.operation)
    guard let summary = try store.summary(of: report.id),
      let formHash = draft?.formHash ?? local?.formHash
    else {
      throw SatchelError.storeDamaged("the report \(report.id) has no content.")
    }
    let form = try catalog.form(withHash: formHash)
    let content = ReportContent(
      payload: draft?.payload ?? local?.payload ?? .emptyObject,
      photos: draft?.photos ?? local?.photos ?? [])
    let isContested = report.state == .conflict || (summary.code == .dismissed && head != nil)
    let comparison =
      isContested
      ? local.map {
        catalog.compare(
          base: item(trail.local.flatMap(trail.commonBase))?.operation, proposal: $0, head: head)
      } : nil
    let paths = try content.photos.filter { try !isLocked && store.hasPhoto($0.sha256) }.map {
      ($0.sha256, photos.path(of: $0.sha256))
    }
    return DeviceReportDetail(
      summary: summary, form: form, content: content,
      photos: content.photos.adding(uploads: try store.uploads(to: report.number)), draft: draft,
      serverPayload: head?.payload,
      faults: draft == nil
        ? item(trail.refused)?.verdict?.faults ?? []
        : form.faults(in: content.payload, photos: content.photos),
      comparison: comparison, history: history, paths: Dictionary(paths) { first, _ in first })
  }
}
