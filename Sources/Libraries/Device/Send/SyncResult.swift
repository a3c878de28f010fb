import SatchelCore

/// What came of a sync.
public struct SyncResult: Sendable {
  /// What the depot's receipts brought.
  public package(set) var received: ReceiveResult
  /// What was sent.
  public package(set) var sent: ExportResult
  /// Why it stopped early: `syncOffline` or `syncFailed`. The hint holds the cause. No work is lost.
  public package(set) var setback: SatchelError?

  package var warnings: [Warning] { received.warnings + sent.warnings }
}
