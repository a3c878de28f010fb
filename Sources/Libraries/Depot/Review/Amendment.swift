import SatchelCore

/// A revision that the depot has signed, or in a dry run would sign.
public struct Amendment: Sendable {
  /// The operation's ID.
  public let operationID: OperationID
  /// The revision's number.
  public let revision: Int
  /// Every answer that differs from the revision before, calculated ones included.
  public let changes: [AnswerChange]
  /// Any answers that were left out, and what is flagged.
  public let warnings: [Warning]
  /// Nil unless it has moved to another assignment, or to none.
  package var move: (from: String?, to: String?)?
}
