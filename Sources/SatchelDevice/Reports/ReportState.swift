import SatchelCore

/// Where a report stands on its device.
public enum ReportState: String, CaseIterable, Sendable, JSONConvertible {
  /// It is being edited, and is not exported.
  case draft = "DRAFT"
  /// It is completed, and the depot has not yet confirmed all of it.
  case pending = "PENDING"
  /// The depot has accepted it, or it was withdrawn, and the depot holds its photos.
  case synced = "SYNCED"
  /// The depot has kept it but not applied it.
  case conflict = "CONFLICT"
  /// The depot has refused it. It is not sent again until it is amended.
  case rejected = "REJECTED"
}

/// A report as a list shows it.
public struct ReportSummary: Identifiable, Sendable, JSONRepresentable {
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

  /// Whether it has been exported five times with no verdict, or a sync has given up on it.
  public var needsAttention: Bool { trouble != nil }

  /// Whether it has been completed and not yet exported.
  public var isQueued: Bool { state == .pending && fewestExports == 0 }

  /// Whether it was given up before it had a revision.
  package var isWithdrawn: Bool { state == .synced && revision == nil }

  package var trouble: String? {
    hasFailedSync
      ? "the last sync failed" : mostExports >= 5 ? "exported 5 times or more with no verdict" : nil
  }

  /// The state in a person's words.
  package var label: String {
    switch state {
    case .draft: "Draft"
    case .pending:
      fewestExports.map { $0 == 0 ? "Queued" : "In transit" }
        ?? "\(missingPhotoCount.counted("photo")) still to arrive"
    case .synced: isWithdrawn ? "Withdrawn" : "Confirmed"
    case .conflict: "Needs review"
    case .rejected: code == .accessRevoked ? "Needs review" : "Needs correction"
    }
  }

  package var json: JSONValue {
    .record([
      "reportId": id, "state": state, "label": label, "code": code, "revision": revision,
      "photosMissing": missingPhotoCount,
      "formId": formID, "assignmentId": assignmentID, "attention": needsAttention,
      "started": started,
    ])
  }
}
