import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// The depot's changes of keys, and what waits because an old key signed it.
extension DepotReadTransaction {
  func recoverySheet() throws -> RecoverySheet? { try reader.value("recoverySheet") }
  func keyChanges() throws -> [KeyChange] { try reader.value("keyChanges") ?? [] }

  /// Those that a restore has lost, and that a device has returned.
  func lostKeyChanges() throws -> [KeyChange] { try reader.value("lostKeyChanges") ?? [] }

  /// Nil while the depot has its first key.
  func replacementKey() throws -> PublicKey? { try reader.value("replacementKey") }

  /// The position in the ledger at which its present keys begin.
  func keysReplacedAt() throws -> Int? { try reader.value("keysReplacedAt") }

  /// Oldest first, and one for each report. A thief and the office may both have erased it, and then
  /// the second comes up when the first is dismissed.
  func doubtedErasures() throws -> [ErasureNotice] {
    try reader.all(
      """
      SELECT line, min(rowid) AS first FROM doubted_erasures
      WHERE NOT dismissed AND id NOT IN (SELECT id FROM erasures) GROUP BY id ORDER BY first
      """
    ) { try ErasureNotice(json: JSONValue(parsing: $0.get("line") as Bytes)) }
  }
}

extension DepotWriteTransaction {
  func save(_ sheet: RecoverySheet) throws { try writer.set("recoverySheet", to: sheet) }

  /// Those that were lost are among them from now on.
  func append(_ change: KeyChange) throws {
    let all = try keyChanges() + lostKeyChanges() + [change]
    try Limit.keyChanges.check(all.count)
    try writer.set("keyChanges", to: all)
    try writer.set("lostKeyChanges", to: nil)
  }

  func save(lostKeyChanges: [KeyChange]) throws {
    try writer.set("lostKeyChanges", to: lostKeyChanges)
  }

  func save(replacementKey: PublicKey, entry: Int) throws {
    try writer.set("replacementKey", to: replacementKey)
    try writer.set("keysReplacedAt", to: entry)
  }

  /// Returns false if it has come before.
  func doubt(erasureOf report: ReportID, line: Bytes) throws -> Bool {
    try writer.run(
      "INSERT OR IGNORE INTO doubted_erasures (id, line, dismissed) VALUES (?, ?, 0)", report, line)
      > 0
  }

  func dismiss(erasureOf report: ReportID) throws {
    try writer.run(
      """
      UPDATE doubted_erasures SET dismissed = 1
      WHERE rowid = (SELECT min(rowid) FROM doubted_erasures WHERE id = ? AND NOT dismissed)
      """, report)
  }
}
