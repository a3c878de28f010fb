import SatchelCore

/// An assignment with this device's newest report on it.
public struct DeviceAssignment: Sendable, JSONRepresentable {
  /// The job.
  public let assignment: Assignment
  /// The newest report on it that this device has.
  public let report: ReportSummary?
  /// Whether the depot holds an accepted report for it, from any account or device.
  public let isDone: Bool

  /// Whether nobody has begun it, as far as this device has heard.
  package var isOpen: Bool { report == nil && !isDone }

  /// The report by which the assignment is shown. A withdrawn one does not hide that it is done.
  package var shownReport: ReportSummary? { isDone && report?.isWithdrawn == true ? nil : report }

  /// Its state in a person's words.
  package var label: String { shownReport?.label ?? (isDone ? "Done" : "Not started") }

  package var json: JSONValue {
    assignment.json.adding(
      .record(["reportId": report?.id, "state": report?.state, "done": isDone]))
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
      let done = try store.doneAssignments()
      return try store.assignmentLines().map { line in
        let assignment = try Assignment(json: JSONValue(parsing: line))
        return DeviceAssignment(
          assignment: assignment, report: try store.summaries(ofAssignment: assignment.id).last,
          isDone: done.contains(assignment.id))
      }
    }
  }

  /// What a person should know who has started a report on these.
  package func warnings(onStarting subjects: [ReportSubject]) throws -> [Warning] {
    let done = try store.doneAssignments()
    return subjects.compactMap { subject in
      guard case .assignment(let id) = subject.kind, done.contains(id) else { return nil }
      return Warning(
        .assignmentDone, "The depot already has a report for \(id), so this is a second one.")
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
    let trail = try store.trail(of: report)
    let catalog = try store.catalog()
    let draft = try store.draft(of: report.number)
    let history = try trail.operations.map(store.historyItem)
    func item(_ stored: StoredOperation?) -> HistoryItem? {
      history.last { $0.operation.id == stored?.id }
    }
    let local = item(trail.local)?.operation
    let head = item(trail.head)?.operation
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
      headPayload: head?.payload,
      faults: draft == nil
        ? item(trail.refused)?.verdict?.faults ?? []
        : form.faults(in: content.payload, photos: content.photos),
      comparison: comparison, history: history, paths: Dictionary(paths) { first, _ in first })
  }
}
