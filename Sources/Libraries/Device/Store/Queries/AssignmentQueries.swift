import SatchelCore
import SatchelStorage

/// The list of assignments, in the order in which an inspector needs them.
extension DeviceReadTransaction {
  /// What is sent back goes first, then what is begun, what is open, and what needs nothing more.
  ///
  /// - Parameter limit: Negative for all.
  func assignmentsByUrgency(skipping: Int, limit: Int) throws -> [Int] {
    try reader.all(
      """
      SELECT assignments.rowid AS row FROM assignments
        LEFT JOIN reports ON number = (SELECT max(number) FROM reports WHERE assignment = assignments.id)
      ORDER BY CASE
          WHEN state IN ('CONFLICT', 'REJECTED') THEN 0
          WHEN review = 'returned' AND reviewed_head = head AND NOT EXISTS (
            SELECT 1 FROM operations WHERE report = reports.number AND status IS NULL AND kind = 'write') THEN 0
          WHEN state = 'DRAFT' THEN 1
          WHEN state = 'PENDING' THEN 3
          WHEN state = 'SYNCED' AND NOT (review IS 'void' AND reviewed_head IS head) THEN 4
          WHEN (SELECT done FROM done_assignments WHERE id = assignments.id) THEN 4
          ELSE 2
        END, due, row LIMIT ? OFFSET ?
      """, limit, skipping
    ) { try $0.get("row") }
  }

  func assignmentLine(row: Int) throws -> Bytes? {
    try reader.first("SELECT sealed_line FROM assignments WHERE rowid = ?", row) {
      try sealer.unseal($0.get("sealed_line"))
    }
  }

  func isDone(assignment id: String) throws -> Bool {
    try reader.exists("SELECT 1 FROM done_assignments WHERE id = ? AND done", id)
  }

  func assignmentsWithUnknownDueDays() throws -> [String] {
    try reader.all("SELECT id FROM assignments WHERE due IS NULL") { try $0.get("id") }
  }
}

extension DeviceWriteTransaction {
  func noteDueDay(of assignment: Assignment) throws {
    try writer.run(
      "UPDATE assignments SET due = ? WHERE id = ?", assignment.due?.daysSince1970 ?? .max,
      assignment.id)
  }
}
