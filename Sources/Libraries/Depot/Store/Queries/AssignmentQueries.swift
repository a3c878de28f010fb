import SatchelCore
import SatchelCrypto
import SatchelStorage

extension DepotReadTransaction {
  private static let assignmentQuery =
    "SELECT id, hash, line, cancelled, reports FROM assignments JOIN assignment_versions USING (hash)"

  func assignments(warnings: inout [Warning]) throws -> [DepotAssignment] {
    try reader.all("\(Self.assignmentQuery) ORDER BY assignments.rowid") { row in
      try warnings.skippingDamage { try Self.assignment(row) }
    }.compactMap { $0 }
  }

  func assignment(_ id: String) throws -> DepotAssignment? {
    try reader.first("\(Self.assignmentQuery) WHERE id = ?", id, as: Self.assignment)
  }

  /// By its ID as a person types it.
  func existingAssignment(_ typed: String) throws -> DepotAssignment {
    guard let found = try assignment(typed) ?? assignmentIDs()[typed].flatMap(assignment) else {
      throw SatchelError(
        .notFound, tr("There is no assignment \(typed)."), remedy: .seeList(.assignments))
    }
    return found
  }

  /// Damaged ones are passed over.
  func forEachOpenAssignment(
    on form: String, of account: String?, _ body: (Assignment) throws -> Void
  ) throws {
    try reader.forEach(
      "\(Self.assignmentQuery) WHERE form = ?1 AND (?2 IS NULL OR account = ?2) AND NOT cancelled AND reports = 0 ORDER BY assignments.rowid",
      form, account
    ) { row in
      if let item = try ifUndamaged({ try Self.assignment(row) }) { try body(item.assignment) }
    }
  }

  func assignmentIDs() throws -> AssignmentIDs {
    AssignmentIDs(try reader.all("SELECT id FROM assignments ORDER BY rowid") { try $0.get("id") })
  }

  /// Whom and what an assignment is for, unless it is unknown or cancelled.
  func activeAssignment(_ id: String) throws -> (account: String, form: String)? {
    try reader.first("SELECT account, form FROM assignments WHERE id = ? AND NOT cancelled", id) {
      (try $0.get("account"), try $0.get("form"))
    }
  }

  /// Cancelled or not, with the form that it last had before its present one.
  func forms(ofAssignment id: String) throws -> (account: String, form: String, former: String?)? {
    try reader.first("SELECT account, form, former_form FROM assignments WHERE id = ?", id) {
      (try $0.get("account"), try $0.get("form"), try $0.optional("former_form"))
    }
  }

  func assignmentHash(_ id: String) throws -> Digest? {
    try reader.first("SELECT hash FROM assignments WHERE id = ?", id) { try $0.get("hash") }
  }

  func hasAssignment(_ account: String, on form: String) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM assignments WHERE account = ? AND form = ? AND NOT cancelled", account, form)
  }

  /// In the ledger's order. A removal has no hash.
  func assignmentChanges(of account: String, since position: Int, limit: Int) throws -> [(
    position: Int, id: String, hash: Digest?
  )] {
    try reader.all(
      """
      SELECT changed, id, hash FROM assignments WHERE account = ?1 AND changed >= ?2 AND NOT cancelled
      UNION ALL SELECT changed, id, NULL FROM removals WHERE account = ?1 AND changed >= ?2 ORDER BY 1 LIMIT ?3
      """, account, position, limit
    ) { (try $0.get("changed"), try $0.get("id"), try $0.optional("hash")) }
  }

  func assignmentLine(hash: Digest) throws -> Bytes? {
    try reader.first("SELECT line FROM assignment_versions WHERE hash = ?", hash) {
      try StoredLine($0.get("line"), hash: hash).checked(
        as: tr("the assignment with the hash \(hash)"))
    }
  }

  /// Whether the hash is that of a version which this assignment had while it was the account's.
  func isVersion(_ hash: Digest, ofAssignment id: String, for account: String) throws -> Bool {
    let isCurrent =
      try reader.exists(
        "SELECT 1 FROM assignments WHERE id = ? AND account = ? AND hash = ?", id, account, hash)
    guard !isCurrent else { return true }
    guard let line = try ifUndamaged({ try assignmentLine(hash: hash) }) else { return false }
    let version = try Assignment(json: JSONValue(parsing: line))
    return version.id == id && version.account.folded == account.folded
  }

  func openAssignmentCount(of account: String) throws -> Int {
    try reader.count(
      "SELECT count(*) FROM assignments WHERE account = ? AND cancelled = 0 AND reports = 0",
      account)
  }

  /// From the columns `id`, `hash` and `line`.
  static func assignmentLine(_ row: Row) throws -> Bytes {
    let id: String = try row.get("id")
    return try StoredLine(row.get("line"), hash: row.get("hash")).checked(
      as: tr("the assignment \(id)"))
  }

  private static func assignment(_ row: Row) throws -> DepotAssignment {
    try DepotAssignment(
      assignment: Assignment(json: JSONValue(parsing: assignmentLine(row))),
      isCancelled: row.get("cancelled"), reportCount: row.get("reports"))
  }
}

extension DepotWriteTransaction {
  func save(_ assignment: Assignment, line: Bytes, isCancelled: Bool, changed: Int) throws {
    let hash = Digest(of: line)
    let former: String? = try reader.first(
      "SELECT entity FROM assignments WHERE id = ?", assignment.id
    ) { try $0.optional("entity") }
    try [former, assignment.entity].compactMap { $0 }.forEach(EntityKeeper(db: self).touchRows)
    // Saving it again mends a line that has changed on the disk.
    try writer.run(
      "INSERT INTO assignment_versions (hash, line) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET line = ?2",
      hash, line)
    // Whoever had it loses it, unless it is still theirs.
    try writer.run(
      """
      INSERT OR REPLACE INTO removals (account, id, changed)
      SELECT account, id, ? FROM assignments WHERE id = ?
      """,
      changed, assignment.id)
    if !isCancelled {
      try writer.run(
        "DELETE FROM removals WHERE account = ? AND id = ?", assignment.account, assignment.id)
    }
    try writer.run(
      """
      INSERT INTO assignments (id, account, loaded_account, form, hash, cancelled, changed, entity, reports)
      VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7,
        (SELECT count(*) FROM reports WHERE assignment = ?1 AND head IS NOT NULL AND duplicate_of IS NULL AND review IS NOT 'void'))
      ON CONFLICT DO UPDATE SET account = ?2, form = ?3, hash = ?4, cancelled = ?5, changed = ?6, entity = ?7,
        former_form = iif(form = ?3, former_form, form)
      """, assignment.id, assignment.account, assignment.formID, hash, isCancelled, changed,
      assignment.entity)
    // Whoever has it now must hear that it is done.
    try writer.run(
      "UPDATE assignments SET done_changed = ? WHERE id = ? AND (reports > 0 OR done_changed IS NOT NULL)",
      changed, assignment.id)
  }

  /// Notes the account that a file gives for an assignment, and returns the one that the last file gave.
  func replaceLoadedAccount(of id: String, with account: String) throws -> String? {
    let loaded: String? = try reader.first(
      "SELECT loaded_account FROM assignments WHERE id = ?", id
    ) {
      try $0.get("loaded_account")
    }
    if !loaded.isNil(or: account) {
      try writer.run("UPDATE assignments SET loaded_account = ? WHERE id = ?", account, id)
    }
    return loaded
  }

  /// Returns how many reports the assignment then has.
  @discardableResult
  func addReports(_ count: Int, toAssignment id: String, changed: Int) throws -> Int {
    try writer.run(
      "UPDATE assignments SET reports = reports + ?, done_changed = ? WHERE id = ?", count, changed,
      id)
    return try reader.count("SELECT reports FROM assignments WHERE id = ?", id)
  }
}
