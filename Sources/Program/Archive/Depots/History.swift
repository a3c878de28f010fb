import SatchelCore
import SatchelFormat

/// One ledger that a depot has shipped. It has a second only if it was restored, or copied.
package struct History: Sendable {
  package enum State: String, Sendable, JSONConvertible, ArchiveValue {
    /// The one that tables and views show.
    case current
    /// It has grown since a person last chose among them.
    case apart
    /// A person has chosen another.
    case setAside = "set aside"
  }

  var number = 0
  let depot: Int
  package var state: State
  /// The position of its first entry that the history from which it parted does not have.
  package var forkedAt = 0
  package var length = 0
  /// The depot's own statement of its end.
  var signed: SignedCheckpoint?
  /// Grows with each change to it. A table's cursor goes by this.
  var step = 0
  /// Without void ones and duplicates.
  package var reports = 0
  /// Who has chosen it, when and why.
  package var acceptances: [Decision] = []

  /// Whether a person has vouched that it is the depot's own, so that it may have all the others hold.
  var allowsRefill = false
  /// Whether a person has chosen an earlier one over it, as over a thief's.
  var isDismissed = false

  /// A plain count would give the same numbers again in an archive that has been restored, and an
  /// old cursor would then pass over new reports.
  mutating func advance(at time: Timestamp) { step = max(step + 1, time.millisecondsSince1970) }
}
