import SatchelCore

package enum ReportState: String, CaseIterable, Sendable, JSONConvertible {
  case draft = "DRAFT"
  case pending = "PENDING"
  case synced = "SYNCED"
  case conflict = "CONFLICT"
  case rejected = "REJECTED"
}

/// A report as a list shows it.
package struct ReportSummary: Sendable, JSONRepresentable {
  package let id: ReportID
  package let formId: String
  package let assignmentId: String?
  package let state: ReportState
  /// Why it is in conflict or rejected.
  package let code: ErrorCode?
  /// Photos that this device has and the depot is not known to hold.
  package let photosMissing: Int
  package let started: Timestamp
  /// The head's number, as far as this device has heard.
  package let revision: Int?
  /// How often its unanswered operations have been exported. The first is nil if there are none.
  let fewestExports: Int?
  let mostExports: Int

  package let hasFailedSync: Bool

  /// Whether it has been exported five times with no verdict (X5), or a sync has given up on it.
  package var needsAttention: Bool { trouble != nil }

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
        ?? "\(photosMissing.counted("photo")) still to arrive"
    case .synced: revision == nil ? "Withdrawn" : "Confirmed"
    case .conflict: "Needs review"
    case .rejected: code == .accessRevoked ? "Needs review" : "Needs correction"
    }
  }

  package var json: JSONValue {
    .record([
      "reportId": id, "state": state, "label": label, "code": code, "revision": revision,
      "photosMissing": photosMissing,
      "formId": formId, "assignmentId": assignmentId, "attention": needsAttention,
      "started": started,
    ])
  }
}
