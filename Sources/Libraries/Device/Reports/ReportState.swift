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
