import SatchelCore

/// An inspector's way out of a conflict.
public struct Resolution: Sendable {
  enum Choice {
    case keepLocal, acceptDepot
    /// Edits to this device's version, for a person who has chosen for each field.
    case merge([AnswerEdit])
    /// Edits to a version that has each side's own changes.
    case combine([AnswerEdit])
  }

  let choice: Choice

  /// Sends this device's version again, on top of the depot's.
  public static let keepLocal = Self(choice: .keepLocal)
  /// Takes the depot's version, or withdraws a report that has none.
  public static let acceptDepot = Self(choice: .acceptDepot)

  /// Sends this device's version with the answers that only the depot has changed, and with any
  /// photos that it added. A JSON Merge Patch then has the last word.
  public static func merging(_ patch: JSONValue) -> Self { combine([.patch(patch)]) }

  package static func combine(_ edits: [AnswerEdit]) -> Self { Self(choice: .combine(edits)) }
  package static func merge(_ edits: [AnswerEdit]) -> Self { Self(choice: .merge(edits)) }
}
