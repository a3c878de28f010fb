import SatchelCore

/// Where a report stands after a change.
public struct EditResult: Sendable {
  /// Its state now.
  public let state: ReportState
  /// Any answers that were not carried over to this version.
  public let warnings: [Warning]
  /// How a draft differs from the signed version that it starts from.
  public internal(set) var changes: [AnswerChange] = []
}
