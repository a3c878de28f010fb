import SatchelCore

/// What refills have given back that the depot lacked.
package struct RefillTally: Sendable, JSONRepresentable {
  package var files = 0
  package var operations = 0
  package var photos = 0
  /// With reviews.
  package var decisions = 0

  static func + (left: Self, right: Self) -> Self {
    Self(
      files: left.files + right.files, operations: left.operations + right.operations,
      photos: left.photos + right.photos, decisions: left.decisions + right.decisions)
  }

  /// Nil if there was none.
  package var sentence: String? {
    guard files > 0 else { return nil }
    return tr(
      "Taken back from the head office: versions of reports, \(operations.grouped); photos, \(photos.grouped); decisions and reviews, \(decisions.grouped). Back up, and ship again."
    )
  }

  package var json: JSONValue {
    .record(["files": files, "operations": operations, "photos": photos, "decisions": decisions])
  }
}
