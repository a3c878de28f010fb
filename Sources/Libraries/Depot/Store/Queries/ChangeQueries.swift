import SatchelCore
import SatchelStorage

/// What has changed since a position in the ledger, for the index.
extension DepotReadTransaction {
  /// A new version of a form can change how its reports are shown, and a photo can be lost later.
  func forEachReportID(
    changedSince position: Int, _ body: (ReportID, _ form: String) throws -> Void
  ) throws {
    try reader.forEach(
      """
      SELECT id, form FROM reports WHERE changed >= ?1
        OR form IN (SELECT id FROM forms WHERE changed >= ?1 UNION SELECT form FROM renames WHERE changed >= ?1)
      UNION ALL SELECT id, form FROM report_photos CROSS JOIN holdings USING (account, hash)
        CROSS JOIN reports ON id = report WHERE missing = 1 AND holdings.changed >= ?1
      """, position
    ) { try body($0.get("id"), $0.get("form")) }
  }

  func forEachAssignmentID(changedSince position: Int, _ body: (String) throws -> Void) throws {
    try reader.forEach(
      "SELECT id FROM assignments WHERE changed >= ? ORDER BY rowid", position
    ) {
      try body($0.get("id"))
    }
  }

  func hasPlanChanged(since position: Int) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM assignments WHERE account IN (SELECT name FROM accounts) AND changed >= ?",
      position)
  }

  /// Those that have only gained or lost reports, and are otherwise as they were.
  func forEachAssignmentID(
    answeredSince position: Int, _ body: (String, _ isDone: Bool) throws -> Void
  ) throws {
    try reader.forEach(
      """
      SELECT id, reports > 0 AS done FROM assignments
      WHERE account IN (SELECT name FROM accounts) AND done_changed >= ?1 AND +changed < ?1
      """, position
    ) { try body($0.get("id"), $0.get("done")) }
  }

  func firstAccount(answering assignment: String) throws -> String? {
    try reader.first(
      """
      SELECT account FROM reports INDEXED BY answered_assignments
      WHERE assignment = ? AND head IS NOT NULL AND duplicate_of IS NULL AND review IS NOT 'void' ORDER BY received
      """, assignment
    ) { try $0.get("account") }
  }

  /// The number of its head, or with none of its newest proposal.
  func shownOperation(of report: ReportID) throws -> Int? {
    try reader.first(
      """
      SELECT coalesce(head, (SELECT max(number) FROM operations WHERE report = ?1 AND kind = 'write'
        AND operations.account = reports.account)) AS shown FROM reports WHERE id = ?1
      """, report
    ) { try $0.optional("shown") }
  }

  func reportCount(changedSince position: Int) throws -> Int {
    try reader.count("SELECT count(*) FROM reports WHERE changed >= ?", position)
  }
}
