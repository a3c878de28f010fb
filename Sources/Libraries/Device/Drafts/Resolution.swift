import SatchelCore

/// An inspector's way out of a conflict.
public struct Resolution: Sendable {
  enum Choice {
    case keepLocal, acceptDepot
    case merge([AnswerEdit])
  }

  let choice: Choice

  /// Sends this device's version again, on top of the depot's.
  public static let keepLocal = Self(choice: .keepLocal)
  /// Takes the depot's version, or withdraws a report that has none.
  public static let acceptDepot = Self(choice: .acceptDepot)

  /// Sends this device's version, changed by a JSON Merge Patch, with any photos that the depot's
  /// version added.
  public static func merging(_ patch: JSONValue) -> Self { merge([.patch(patch)]) }

  package static func merge(_ edits: [AnswerEdit]) -> Self { Self(choice: .merge(edits)) }
}
