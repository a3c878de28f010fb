import SatchelCore
import SatchelStorage

/// A package's ledger entries on reports, once they are proven to be in the ledger.
final class ProvenEntries {
  struct Entry {
    let position: Int
    let report: ReportID
    /// The position of the entry before it on its report, if it names one.
    let previous: Int?
    /// Of the entry's own line.
    let hash: Digest
    /// The hash of the operation, decision, review or upload that it tells of.
    let record: Digest?
    /// The revision that it makes.
    let revision: Int?
  }

  private static let query =
    "SELECT position, report, previous, hash, record, revision FROM entries"

  private let sql: SQLWriter

  init() throws {
    sql = try ScratchDatabase.open(
      schema: """
        CREATE TABLE entries (
          position INTEGER PRIMARY KEY, report BLOB NOT NULL, previous INTEGER, hash BLOB NOT NULL,
          record BLOB, revision INTEGER);
        CREATE INDEX by_report ON entries (report, record);
        """)
  }

  func add(_ entry: Entry) throws {
    try sql.run(
      "INSERT INTO entries (position, report, previous, hash, record, revision) VALUES (?, ?, ?, ?, ?, ?)",
      entry.position, entry.report, entry.previous, entry.hash, entry.record, entry.revision)
  }

  /// In the ledger's order.
  func forEachEntry(_ body: (Entry) throws -> Void) throws {
    try sql.forEach("\(Self.query) ORDER BY position") { try body(Self.entry($0)) }
  }

  /// In the ledger's order.
  func entries(on report: ReportID) throws -> [Entry] {
    try sql.all("\(Self.query) WHERE report = ? ORDER BY position", report, as: Self.entry)
  }

  func entriesWhosePreviousIsLeftOut() throws -> [Entry] {
    try sql.all(
      """
      \(Self.query) AS later WHERE previous IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM entries WHERE position = later.previous AND report = later.report)
      """, as: Self.entry)
  }

  func holds(_ report: ReportID) throws -> Bool {
    try sql.exists("SELECT 1 FROM entries WHERE report = ?", report)
  }

  func has(_ entry: Entry) throws -> Bool {
    try sql.exists(
      "SELECT 1 FROM entries WHERE position = ? AND hash = ?", entry.position, entry.hash)
  }

  /// Whether some entry tells of the same record, and makes the same revision of it.
  func hasRecord(of entry: Entry) throws -> Bool {
    try sql.exists(
      "SELECT 1 FROM entries WHERE report = ?1 AND record IS ?2 AND (?3 IS NULL OR revision = ?3)",
      entry.report, entry.record, entry.revision)
  }

  private static func entry(_ row: Row) throws -> Entry {
    try Entry(
      position: row.get("position"), report: row.get("report"), previous: row.optional("previous"),
      hash: row.get("hash"), record: row.optional("record"), revision: row.optional("revision"))
  }
}
