import SatchelCore
import SatchelFormat

extension ArchiveReadTransaction {
  func erasedReports(atDepot depot: Int) throws -> Set<ReportID> {
    Set(try sql.all("SELECT report FROM erasures WHERE depot = ?1", depot) { try $0.get("report") })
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
    return forgotten.compactMap { notices[$0.hash]?.signed }
  }
}

extension ArchiveWriteTransaction {
  /// Deletes every row that has anything of a report but its notices, in all the depot's histories.
  ///
  /// - Returns: The photos that it named.
  func erase(_ report: ReportID, notice: Digest, by history: History) throws -> [Digest] {
    let depot = history.depot
    let histories = "history IN (SELECT number FROM histories WHERE depot = ?1)"
    try sql.run(
      "INSERT INTO erasures (depot, report, history, notice) VALUES (?1, ?2, ?3, ?4)", depot,
      report,
      history.number, notice)
    let deletions = [
      "operations WHERE depot = ?1 AND report = ?2",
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
