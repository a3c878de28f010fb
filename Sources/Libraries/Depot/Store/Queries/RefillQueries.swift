import SatchelCore
import SatchelFormat
import SatchelStorage

/// How far the ledgers that restores have lost have been read again.
extension DepotReadTransaction {
  /// The furthest state of each.
  func refilledStates() throws -> [Checkpoint] {
    try reader.all(
      "SELECT length, root FROM refills WHERE NOT continued ORDER BY last DESC LIMIT ?",
      Limit.histories.maximum
    ) { try Checkpoint(length: $0.get("length"), root: $0.get("root")) }
  }

  /// Where the ledger that has this state parts from the depot's own. Nil if no refill has reached it.
  func parting(ofRefilled state: Checkpoint) throws -> Int? {
    try reader.first(
      "SELECT parting FROM refills WHERE root = ? AND length = ?", state.root, state.length
    ) {
      try $0.get("parting")
    }
  }

  /// The positions of the entries that refills have made.
  func refillEntries() throws -> RangeSet<Int> {
    RangeSet(
      try reader.all("SELECT first, last + 1 AS beyond FROM refills") {
        try $0.get("first")..<$0.get("beyond")
      })
  }

  func lostHead(of report: ReportID) throws -> Digest? {
    try reader.first("SELECT hash FROM lost_heads WHERE report = ?", report) { try $0.get("hash") }
  }

  func lastChange(toAssignment id: String) throws -> Int? {
    try reader.first("SELECT changed FROM assignments WHERE id = ?", id) { try $0.get("changed") }
  }

  func lastChange(toForm hash: Digest) throws -> Int? {
    try reader.first("SELECT changed FROM forms WHERE hash = ?", hash) { try $0.get("changed") }
  }

  func accountEntries(from position: Int) throws -> [(position: Int, entry: JSONValue)] {
    try reader.all(
      #"SELECT position, line FROM ledger WHERE position >= ? AND instr(CAST(line AS TEXT), '"kind":"account"') ORDER BY position"#,
      position
    ) { try ($0.get("position"), JSONValue(parsing: $0.get("line") as Bytes)) }
  }

  /// Revoked or not.
  func knows(token hash: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM tokens WHERE hash = ?", hash)
  }
}

extension DepotWriteTransaction {
  func record(refill header: RefillHeader, parting: Int, entries: ClosedRange<Int>) throws {
    try writer.run("UPDATE refills SET continued = 1 WHERE root = ?", header.start.root)
    try writer.run(
      "INSERT INTO refills (root, length, parting, first, last) VALUES (?, ?, ?, ?, ?)",
      header.end.root,
      header.end.length, parting, entries.lowerBound, entries.upperBound)
  }

  func save(lostHead hash: Digest, of report: ReportID) throws {
    try writer.run("INSERT OR REPLACE INTO lost_heads (report, hash) VALUES (?, ?)", report, hash)
  }

  /// A report may name it, though the plan has gone on.
  func keep(assignmentVersion line: Bytes) throws {
    try writer.run(
      "INSERT OR IGNORE INTO assignment_versions (hash, line) VALUES (?, ?)", Digest(of: line), line
    )
  }
}
