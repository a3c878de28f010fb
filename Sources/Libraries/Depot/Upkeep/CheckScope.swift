/// How much a check verifies. The database's structure and the ledger are always checked whole.
package enum CheckScope: Sendable {
  case everything
  /// The photos that have come since the last check, and the operations that are new or that differ
  /// in any byte from what an earlier check or backup found whole.
  case whatIsNew
}
