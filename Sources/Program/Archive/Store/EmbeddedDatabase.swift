import SatchelCore
import SatchelPlatform
import SatchelStorage

/// An archive's records in SQLite, in its own folder.
struct EmbeddedDatabase: ArchiveDatabase {
  private struct Transaction: ArchiveSQL {
    let reader: SQLReader

    func all<Value>(_ sql: String, arguments: Values, as read: (any ArchiveRow) throws -> Value)
      throws -> [Value]
    {
      try reader.all(sql, arguments: arguments.map { $0 }) { try read(EmbeddedRow(row: $0)) }
    }

    func insert(_ rows: [Values], into table: String, columns: String, onConflict: String?) throws {
      guard let width = rows.first?.count else { return }
      let marks = (1...width).map { "?\($0)" }.joined(separator: ", ")
      let sql =
        "INSERT INTO \(table) (\(columns)) VALUES (\(marks))"
        + (onConflict.map { " ON CONFLICT \($0)" } ?? "")
      for row in rows { _ = try all(sql, arguments: row) { _ in } }
    }
  }

  private struct EmbeddedRow: ArchiveRow {
    let row: Row

    func optional<Value: ArchiveValue>(_ column: String) throws -> Value? {
      try row.optional(column)
    }
  }

  let home: Store

  func read<Value>(_ body: (any ArchiveSQL) throws -> Value) throws -> Value {
    try home.database.read { try body(Transaction(reader: $0)) }
  }

  func write<Value>(_ body: (any ArchiveSQL) throws -> Value) throws -> Value {
    try home.database.write { try body(Transaction(reader: $0)) }
  }

  func holding<Value>(depot: PartyID, _ body: () throws -> Value) throws -> Value {
    try FileLock(home.folder / "\(depot).lock").holding(home.environment, body)
  }

  func noteGrowth() {}

  func scrub() throws { try home.database.rewrite() }

  var outOfReach: String { "your backups of this archive" }

  var views: FormViews? { nil }

  func checkIntegrity(_ result: inout CheckResult) throws {
    try home.database.read { try $0.checkIntegrity(&result) }
  }

  func warnings() throws -> [Warning] { try home.disk.warnings() }
}
