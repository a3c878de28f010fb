import SatchelCore
import SatchelPlatform

/// What came of looking for receipts.
public struct ReceiveResult: Sendable {
  /// How many receipts were applied.
  public package(set) var receiptCount = 0
  /// Receipts for this device that change nothing, being used already or overtaken (R3).
  package var stale = 0
  package var refused: [(path: Path, error: SatchelError)] = []
  /// Confirmed reports whose retention ended (D9).
  package var reportsRemoved = 0
  /// How many reports are now in each state.
  public package(set) var counts = ReportCounts()
  /// What else the person should know.
  public package(set) var warnings: [Warning] = []

  /// Why each receipt that could not be used was refused. The message names its file.
  public var refusals: [SatchelError] { refused.map { $0.error.located(in: "\($0.path)") } }

}
