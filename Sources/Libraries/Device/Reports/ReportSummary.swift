import SatchelCore

/// A report as a list shows it.
public struct ReportSummary: Identifiable, Sendable, JSONRepresentable {
  /// Its place in the order in which they were started.
  let number: Int
  /// The report's ID.
  public let id: ReportID
  /// The ID of its form.
  public let formID: String
  /// The assignment that it answers, if any.
  public let assignmentID: String?
  /// Where it stands.
  public let state: ReportState
  /// Why it is in conflict or rejected.
  public let code: ErrorCode?
  /// How many of its photos this device has and the depot is not known to hold.
  public let missingPhotoCount: Int
  /// When it was started.
  public let started: Timestamp
  /// The head's number, as far as this device has heard.
  public let revision: Int?
  /// How often its unanswered operations have been exported. The first is nil if there are none.
  let fewestExports: Int?
  let mostExports: Int

  package let hasFailedSync: Bool
  /// The office's mark on its head, if that is returned or void.
  let review: Review?
  /// What its form's `instance_name` calls it.
  public let name: String?
  /// Whose phone it came from. Nil if it was filled in on a laptop.
  public let filledBy: String?

  /// Who sent it back and why, until a correction is on its way. It is kept on the device meanwhile.
  public var returned: Review? { review?.state == .returned && fewestExports == nil ? review : nil }
  /// The same if the office has made it void, so that it no longer answers its assignment.
  public var voided: Review? { review?.state == .void && fewestExports == nil ? review : nil }
  package var waitsForCorrection: Bool { returned != nil && [.synced, .pending].contains(state) }

  /// Whether it has been exported five times with no verdict, or a sync has given up on it.
  public var needsAttention: Bool { trouble != nil }

  /// Whether it has been completed and not yet exported.
  public var isQueued: Bool { transit == .queued }
  /// Whether it was given up before it had a revision.
  package var isWithdrawn: Bool { state == .synced && revision == nil }
  package var situation: ReportSituation { ReportSituation(state, code) }

  /// How far a pending report has come.
  package enum Transit: CaseIterable, Sendable { case inTransit, queued, photosToArrive }

  package var transit: Transit? {
    guard state == .pending else { return nil }
    guard let fewestExports else { return .photosToArrive }
    return fewestExports == 0 ? .queued : .inTransit
  }

  /// Why it asks for attention (X5, N2).
  package var trouble: String? {
    if hasFailedSync { return tr("the last sync failed") }
    let tooMany = 5
    return mostExports >= tooMany ? tr("exported \(tooMany) times or more with no verdict") : nil
  }

  /// The state in a person's words.
  package var label: String {
    switch state {
    case _ where waitsForCorrection: tr("Needs correction")
    case .synced where voided != nil: tr("Void")
    case .draft: tr("Draft")
    case .pending where transit == .queued: tr("Queued")
    case .pending where transit == .inTransit: tr("In transit")
    case .pending: tr("\(missingPhotoCount, "photo") still to arrive")
    case .synced: isWithdrawn ? tr("Withdrawn") : tr("Confirmed")
    case .conflict, .rejected:
      situation.needsCorrection ? tr("Needs correction") : tr("Needs review")
    }
  }

  package var json: JSONValue {
    .record([
      "reportId": id, "state": state, "label": label, "code": code, "revision": revision,
      "photosMissing": missingPhotoCount,
      "formId": formID, "assignmentId": assignmentID, "attention": needsAttention,
      "started": started, "name": name, "filledBy": filledBy,
      "returned": returned.map {
        JSONValue.record(["by": $0.by, "reason": $0.reason, "time": $0.time])
      },
      "void": voided != nil,
    ])
  }
}
