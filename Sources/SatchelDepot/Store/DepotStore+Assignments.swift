import SatchelCore
import SatchelCrypto
import SatchelStorage

extension DepotStore {
  private static let assignmentQuery =
    "SELECT line, cancelled, reports FROM assignments JOIN assignment_versions USING (hash)"

  func assignments() throws -> [DepotAssignment] {
    try database.all("\(Self.assignmentQuery) ORDER BY assignments.rowid", as: Self.assignment)
  }

  func assignment(_ id: String) throws -> DepotAssignment? {
    try database.first("\(Self.assignmentQuery) WHERE id = ?", id, as: Self.assignment)
  }

  /// Whom and what an assignment is for, unless it is unknown or cancelled.
  func standingAssignment(_ id: String) throws -> (account: String, form: String)? {
    try database.first("SELECT account, form FROM assignments WHERE id = ? AND NOT cancelled", id) {
      (try $0.get(0), try $0.get(1))
    }
  }

  /// Cancelled or not, with the form that it last had before its present one.
  func forms(ofAssignment id: String) throws -> (account: String, form: String, former: String?)? {
    try database.first("SELECT account, form, former_form FROM assignments WHERE id = ?", id) {
      (try $0.get(0), try $0.get(1), try $0.optional(2))
    }
  }

  func assignmentHash(_ id: String) throws -> Digest? {
    try database.first("SELECT hash FROM assignments WHERE id = ?", id) { try $0.get(0) }
  }

  func hasAssignment(_ account: String, on form: String) throws -> Bool {
    try database.count(
      "SELECT 1 FROM assignments WHERE account = ? AND form = ? AND NOT cancelled", account, form)
      == 1
  }

  /// In the ledger's order. A removal has no hash.
  func assignmentChanges(of account: String, since position: Int, limit: Int) throws -> [(
    position: Int, id: String, hash: Digest?
  )] {
    try database.all(
      """
      SELECT changed, id, hash FROM assignments WHERE account = ?1 AND changed >= ?2 AND NOT cancelled
      UNION ALL SELECT changed, id, NULL FROM removals WHERE account = ?1 AND changed >= ?2 ORDER BY 1 LIMIT ?3
      """, account, position, limit
    ) { (try $0.get(0), try $0.get(1), try $0.optional(2)) }
  }

  func assignmentLine(hash: Digest) throws -> Bytes? {
    try database.first("SELECT line FROM assignment_versions WHERE hash = ?", hash) {
      try $0.get(0)
    }
  }

  func openAssignmentCount(of account: String) throws -> Int {
    try database.count(
      "SELECT count(*) FROM assignments WHERE account = ? AND cancelled = 0 AND reports = 0",
      account)
  }

  func save(_ assignment: Assignment, line: Bytes, isCancelled: Bool, changed: Int) throws {
    let hash = Digest(of: line)
    try database.run(
      "INSERT OR IGNORE INTO assignment_versions (hash, line) VALUES (?, ?)", hash, line)
    // Whoever had it loses it, unless it is still theirs.
    try database.run(
      """
      INSERT OR REPLACE INTO removals (account, id, changed)
      SELECT account, id, ? FROM assignments WHERE id = ?
      """,
      changed, assignment.id)
    if !isCancelled {
      try database.run(
        "DELETE FROM removals WHERE account = ? AND id = ?", assignment.account, assignment.id)
    }
    try database.run(
      """
      INSERT INTO assignments (id, account, form, hash, cancelled, changed) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
      ON CONFLICT DO UPDATE SET account = ?2, form = ?3, hash = ?4, cancelled = ?5, changed = ?6,
        former_form = iif(form = ?3, former_form, form)
      """, assignment.id, assignment.account, assignment.formID, hash, isCancelled, changed)
  }

  /// Returns how many reports the assignment then has.
  func addReport(toAssignment id: String) throws -> Int {
    try database.run("UPDATE assignments SET reports = reports + 1 WHERE id = ?", id)
    return try database.count("SELECT reports FROM assignments WHERE id = ?", id)
  }

  func forEachAssignmentLine(
    of account: String, since position: Int, _ body: (Bytes) throws -> Void
  ) throws {
    try database.forEach(
      """
      SELECT line FROM assignments JOIN assignment_versions USING (hash)
      WHERE account = ? AND changed >= ? AND NOT cancelled ORDER BY changed
      """, account, position
    ) { try body($0.get(0)) }
  }

  func removals(from account: String, since position: Int) throws -> [String] {
    try database.all(
      "SELECT id FROM removals WHERE account = ? AND changed >= ?", account, position
    ) { try $0.get(0) }
  }

  private static func assignment(_ row: Row) throws -> DepotAssignment {
    try DepotAssignment(
      assignment: Assignment(json: row.get(0)), isCancelled: row.get(1), reportCount: row.get(2))
  }
}
