import SatchelCore
import SatchelFormat
import SatchelStorage

/// The verdicts that are proven to be in the ledger, until their operations are met.
final class UnmatchedRulings {
  private let sql: SQLWriter

  init() throws {
    sql = try ScratchDatabase.open(
      schema: """
        CREATE TABLE rulings (operation BLOB NOT NULL, position INTEGER NOT NULL, line BLOB NOT NULL);
        CREATE INDEX by_operation ON rulings (operation, position);
        """)
  }

  func add(_ line: Bytes, at position: Int, on id: OperationID) throws {
    try sql.run(
      "INSERT INTO rulings (operation, position, line) VALUES (?, ?, ?)", id, position, line)
  }

  /// In the ledger's order.
  func remove(on id: OperationID) throws -> [LedgerEntry.Ruling] {
    let entries = try sql.all("SELECT line FROM rulings WHERE operation = ? ORDER BY position", id)
    {
      try LedgerEntry(line: $0.get("line"))
    }
    try sql.run("DELETE FROM rulings WHERE operation = ?", id)
    return entries.compactMap { if case .ruling(let ruling) = $0 { ruling } else { nil } }
  }

  func operations() throws -> [OperationID] {
    try sql.all("SELECT DISTINCT operation FROM rulings ORDER BY operation") {
      try $0.get("operation")
    }
  }
}
