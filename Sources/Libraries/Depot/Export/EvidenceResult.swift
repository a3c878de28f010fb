import SatchelCore
import SatchelPlatform

/// What an evidence package holds.
public struct EvidenceResult: Sendable, JSONRepresentable {
  package let path: Path
  package let reports: Int
  /// How many photos it marks as missing, since the depot does not have them.
  public let missingPhotoCount: Int
  /// Each report that was left out because it is damaged in the store, and what else its maker
  /// should know.
  public let warnings: [Warning]

  package var json: JSONValue {
    .record(["path": path, "reports": reports, "photosMissing": missingPhotoCount])
  }
}
