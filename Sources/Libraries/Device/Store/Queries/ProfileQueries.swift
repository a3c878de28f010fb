import SatchelCore
import SatchelFormat

/// Who the device is, and what the depot has told it.
extension DeviceReadTransaction {
  /// The invite's header, and the key that signed it.
  func enrolment() throws -> Enrolment {
    guard
      let sealed: Bytes = try reader.first(
        "SELECT sealed FROM profile", as: { try $0.get("sealed") })
    else {
      throw SatchelError.storeDamaged(tr("its enrolment is missing."))
    }
    return try sealer.unseal(sealed, as: Enrolment.self)
  }

  /// Released stores have it under the key "standing".
  func syncState() throws -> SyncState { try reader.required("standing") }

  func depotURL() throws -> String? { try reader.value("depotUrl") }
  func checkIntegrity(_ result: inout CheckResult) throws { try reader.checkIntegrity(&result) }

  /// Released stores have it as a single value, until their next receipt.
  func team() throws -> [TeamMember]? {
    let sealed: Bytes? = try reader.first("SELECT sealed_team FROM profile") {
      try $0.optional("sealed_team")
    }
    return try sealed.map { try sealer.unseal($0, as: [TeamMember].self) } ?? reader.value("team")
  }

  func assignmentLines() throws -> [Bytes] {
    try reader.all("SELECT sealed_line FROM assignments ORDER BY rowid") {
      try sealer.unseal($0.get("sealed_line"))
    }
  }

  func lineOfAssignment(typed id: String) throws -> Bytes? {
    if let line = try assignmentLine(id) { return line }
    let ids = AssignmentIDs(try reader.all("SELECT id FROM assignments") { try $0.get("id") })
    return try ids[id].flatMap(assignmentLine(_:))
  }

  func assignmentLine(_ id: String) throws -> Bytes? {
    try reader.first("SELECT sealed_line FROM assignments WHERE id = ?", id) {
      try sealer.unseal($0.get("sealed_line"))
    }
  }

  func doneAssignments() throws -> Set<String> {
    Set(try reader.all("SELECT id FROM done_assignments WHERE done") { try $0.get("id") })
  }
}

extension DeviceWriteTransaction {
  func save(_ enrolment: Enrolment) throws {
    try writer.run("INSERT INTO profile (sealed) VALUES (?)", sealer.seal(enrolment.json.line))
  }

  func update(_ enrolment: Enrolment) throws {
    try writer.run("UPDATE profile SET sealed = ?", sealer.seal(enrolment.json.line))
  }

  func save(_ syncState: SyncState) throws { try writer.set("standing", to: syncState) }

  func save(team: [TeamMember]?) throws {
    try writer.run("UPDATE profile SET sealed_team = ?", team.map { sealer.seal($0.json.line) })
    try writer.set("team", to: nil)
  }

  func save(depotURL: String) throws { try writer.set("depotUrl", to: depotURL) }
  func nextSequence() throws -> Int { try writer.increment("sequence") }
  func nextExportNumber() throws -> Int { try writer.increment("exportNumber") }

  func saveAssignment(_ id: String, line: Bytes) throws {
    try writer.run(
      """
      INSERT INTO assignments (id, sealed_line)
      VALUES (?1, ?2)
      ON CONFLICT DO UPDATE SET sealed_line = ?2, due = NULL
      """, id,
      sealer.seal(line))
  }

  func removeAssignment(_ id: String) throws {
    try writer.run("DELETE FROM assignments WHERE id = ?", id)
  }

  func save(_ record: DoneRecord) throws {
    try writer.run(
      "INSERT OR REPLACE INTO done_assignments (id, done) VALUES (?, ?)", record.id, record.isDone)
  }

  /// Unless the depot has said otherwise.
  func assumeDone(_ assignment: String) throws {
    try writer.run("INSERT OR IGNORE INTO done_assignments (id) VALUES (?)", assignment)
  }

  /// They stay for the reports that use them, and count as retired until a receipt lists them again.
  func unlistForms() throws { try writer.execute("UPDATE forms SET listed = 0") }

  /// Forgets all that the depot has said, and nothing that was made or signed (R7).
  func forgetVerdictsAndNews() throws {
    try doubtClearedSubmissions()
    try forgetSentEntities(in: nil)
    // The depot no longer knows who had which row of the plan, and so could not tell of its erasure.
    try save(owesRewrite: true)
    try writer.execute(
      """
      UPDATE operations SET forgotten_revision = coalesce(revision, forgotten_revision), status = NULL,
        code = NULL, revision = NULL, sealed_verdict = NULL, exports = 0;
      UPDATE reports SET review = NULL, reviewed_head = NULL, sealed_review = NULL WHERE review IS NOT NULL;
      UPDATE photos SET held = 0;
      DELETE FROM assignments;
      DELETE FROM done_assignments;
      DELETE FROM uploads;
      DELETE FROM lacked_heads;
      UPDATE erasures SET owed = 1;
      """)
  }
}
