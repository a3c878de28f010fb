import SatchelCore
import SatchelPlatform

/// A photo, with its file if the depot holds it.
public struct HeldPhoto: Sendable, JSONRepresentable {
  /// The report's entry for it.
  public let photo: Photo
  /// Whether the depot holds it.
  package let isHeld: Bool
  package let path: Path?
  /// An app with no keys added it, and it is in no operation.
  package let isUploaded: Bool

  /// Where its file lies in the store, or nil if it has not arrived. Only read it.
  public var filePath: String? { path?.description }

  package var json: JSONValue {
    photo.json.adding(
      .record([
        "reduced": photo.isReduced, "uploaded": isUploaded, "missing": !isHeld,
        "path": path,
      ]))
  }
}
