import SatchelCore
import SatchelFormat

extension ArchiveReadTransaction {
  func erasedReports(atDepot depot: Int) throws -> Set<ReportID> {
    Set(try sql.all("SELECT report FROM erasures WHERE depot = ?1", depot) { try $0.get("report") })
  }

  func owesErasure(_ depot: TrustedDepot) throws -> Bool {
    try depot.owesScrub || !removalsOwed(atDepot: depot.number).isEmpty
  }

  func erasedVersions(atDepot depot: Int) throws -> Set<Digest> {
    Set(
      try sql.all("SELECT hash FROM erased_versions WHERE depot = ?1", depot) { try $0.get("hash") }
    )
  }

  /// Of the erasures that it has carried out, as far as they have arrived whole.
  func notices(atDepot depot: Int) throws -> [ErasureNotice] {
    let lines: [Bytes?] = try sql.all(
      """
      SELECT (SELECT line FROM notes WHERE depot = ?1 AND report = erasures.report AND hash = notice) AS line
      FROM erasures WHERE depot = ?1
      """, depot
    ) { try $0.optional("line") }
    return lines.compactMap { $0.flatMap { try? ErasureNotice(json: JSONValue(parsing: $0)) } }
  }

  func has(_ report: ReportID, in history: History) throws -> Bool {
    try sql.count(
      "SELECT count(*) AS count FROM reports WHERE history = ?1 AND id = ?2", history.number, report
    ) > 0
  }

  /// Those that the depot's other histories have, and this one lacks.
  func reports(outside history: History) throws -> [ReportID] {
    let others: [Int] = try sql.all(
      "SELECT number FROM histories WHERE depot = ?1 AND number <> ?2", history.depot,
      history.number
    ) { try $0.get("number") }
    return try others.flatMap { other in
      try sql.all(
        "SELECT id FROM reports WHERE history = ?1 EXCEPT SELECT id FROM reports WHERE history = ?2",
        other, history.number
      ) { try $0.get("id") }
    }
  }

  func reports(onRow id: String, atDepot depot: Int) throws -> [ReportID] {
    try sql.all(
      "SELECT DISTINCT report FROM operations WHERE depot = ?1 AND assignment = ?2", depot, id
    ) {
      try $0.get("report")
    }
  }

  /// The notices of the erasures that some other history made, which this one may have forgotten.
  func notices(ofErasuresOutside history: History) throws -> [SignedLine] {
    let own = Set(try entries(of: history, kind: "erasure").compactMap { $0.entry?.report })
    let erasures = try sql.all(
      "SELECT report, notice FROM erasures WHERE depot = ?1 AND history <> ?2 ORDER BY report",
      history.depot, history.number
    ) { row in
      try NamedRecord(
        kind: .erasure, hash: row.get("notice"), report: row.get("report"), position: 0)
    }
    let forgotten = erasures.filter { $0.report.map(own.contains) == false }
    let notices = try kept(forgotten, atDepot: history.depot)
    // The archive's own are for no depot.
    return forgotten.compactMap { notices[$0.hash]?.signed }.filter { !$0.signature.blob.isEmpty }
  }
}

extension ArchiveWriteTransaction {
  /// Deletes rows of the plan and of entity lists, in all the depot's histories. Returns how many lines went.
  func erase(rows ids: [String], entities: [EntityID], versions: [Digest], atDepot depot: Int)
    throws -> Int
  {
    func delete(from table: String, by column: String, _ list: [some ArchiveValue]) throws
      -> [Digest]
    {
      try sql.all(
        "DELETE FROM \(table) WHERE depot = ?1 AND \(column) IN (…) RETURNING hash", depot, in: list
      ) {
        try $0.get("hash")
      }
    }
    var deleted = try delete(from: "assignments", by: "id", ids)
    deleted += try delete(from: "entity_records", by: "entity", entities)
    for table in ["assignments", "entity_records"] {
      deleted += try delete(from: table, by: "hash", versions)
    }
    let gone = Set(deleted + versions).sorted()
    try sql.insert(
      gone.map { [depot, $0] }, into: "erased_versions", columns: "depot, hash",
      onConflict: "DO NOTHING")
    try sql.run(
      """
      DELETE FROM wanted WHERE history IN (SELECT number FROM histories WHERE depot = ?1)
        AND hash IN (SELECT hash FROM erased_versions WHERE depot = ?1)
      """, depot)
    return try deleted.count + self.delete(entities: entities, atDepot: depot)
  }

  /// No table must tell of a report that never was.
  func noteErasuresOfRows(_ ids: [ReportID], atDepot depot: Int) throws {
    try sql.run(
      "UPDATE erasures SET form = '' WHERE depot = ?1 AND form IS NULL AND report IN (…)", depot,
      in: ids)
  }

  /// Deletes every row that has anything of a report but its notices, in all the depot's histories.
  ///
  /// - Returns: The photos that it named.
  func erase(_ report: ReportID, notice: Digest, by history: History) throws -> [Digest] {
    let depot = history.depot
    let histories = "history IN (SELECT number FROM histories WHERE depot = ?1)"
    try sql.run(
      """
      INSERT INTO erasures (depot, report, history, notice, step, form)
      VALUES (?1, ?2, ?3, ?4, ?5, (SELECT min(form) FROM operations WHERE depot = ?1 AND report = ?2))
      """, depot, report, history.number, notice, history.step)
    let deletions = [
      "operations WHERE depot = ?1 AND report = ?2",
      "readings WHERE depot = ?1 AND report = ?2",
      "notes WHERE depot = ?1 AND report = ?2 AND kind <> 'erasure'",
      "reports WHERE \(histories) AND id = ?2",
      "wanted WHERE \(histories) AND report = ?2 AND kind <> 'erasure'",
    ]
    for rows in deletions { try sql.run("DELETE FROM \(rows)", depot, report) }
    return try sql.all(
      "DELETE FROM report_files WHERE depot = ?1 AND report = ?2 RETURNING hash", depot, report
    ) { try $0.get("hash") }
  }
}
