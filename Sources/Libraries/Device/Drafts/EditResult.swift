import SatchelCore

/// Where a report stands after a change.
public struct EditResult: Sendable {
  /// Its state now.
  public let state: ReportState
  /// Any answers that were not carried over to this version.
  public let warnings: [Warning]
}
