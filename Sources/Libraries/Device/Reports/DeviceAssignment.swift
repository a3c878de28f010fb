import SatchelCore

/// An assignment with this device's newest report on it.
public struct DeviceAssignment: Sendable, JSONRepresentable {
  /// The job.
  public let assignment: Assignment
  /// The newest report on it that this device has.
  public let report: ReportSummary?
  /// Whether the depot holds an accepted report for it, from any account or device, that is not void.
  public let isDone: Bool

  /// Whether nobody has begun it, as far as this device has heard.
  package var isOpen: Bool { shownReport == nil && !isDone }

  /// The report by which the assignment is shown. A withdrawn one does not hide that it is done,
  /// nor a void one that it is open.
  package var shownReport: ReportSummary? {
    let isVoid = report?.state == .synced && report?.voided != nil
    return isVoid || (isDone && report?.isWithdrawn == true) ? nil : report
  }

  /// Its state in a person's words.
  package var label: String {
    shownReport?.label ?? (isDone ? tr("Done", context: "of an assignment") : tr("Not started"))
  }

  package var json: JSONValue {
    assignment.json.adding(
      .record(["reportId": report?.id, "state": report?.state, "done": isDone]))
  }
}
