import SatchelCore

/// A revision that the depot has signed.
public struct Amendment: Sendable {
  /// The operation's ID.
  public let operationID: OperationID
  /// The revision's number.
  public let revision: Int
  /// Any answers that were not carried over to the form's newest version.
  public let warnings: [Warning]
}
