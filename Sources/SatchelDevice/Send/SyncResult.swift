import SatchelCore

package struct SyncResult: Sendable {
  package var received: ReceiveResult
  package var sent: ExportResult
  /// Why it stopped early: `SYNC_OFFLINE` or `SYNC_FAILED`. The hint holds the cause.
  package var setback: SatchelError?

  package var warnings: [Warning] { received.warnings + sent.warnings }

}
