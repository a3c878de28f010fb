import SatchelCore
import SatchelStorage

/// The packages and backups that have been made, which an erasure cannot reach.
extension DepotReadTransaction {
  /// One from before these were listed has no name or time.
  func packages(holding erasure: KeptErasure) throws -> [(
    name: String?, time: Timestamp?, isCertain: Bool
  )] {
    try reader.all(
      """
      SELECT name, time, reports IS NOT NULL AS certain FROM packages
      WHERE length > ?1 AND length <= ?2 AND (reports IS NULL OR instr(reports, ?3)) ORDER BY rowid
      """, erasure.arrived, erasure.entry, erasure.reportID
    ) { try ($0.optional("name"), $0.optional("time"), $0.get("certain")) }
  }

  func backups(holding erasure: KeptErasure) throws -> [(path: String, time: Timestamp)] {
    try reader.all(
      "SELECT path, time FROM backups WHERE length > ? AND length <= ? ORDER BY time",
      erasure.arrived, erasure.entry
    ) {
      try ($0.get("path"), $0.get("time"))
    }
  }

  func hasForwarded(submission hash: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM forwarded WHERE submission = ?", hash)
  }

  /// A depot that was restored had one, though no backup records itself.
  func hasBackup(ofEntry position: Int) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM backups WHERE length > ?1 UNION SELECT 1 FROM restores WHERE entry > ?1",
      position)
  }
}

extension DepotWriteTransaction {
  func recordPackage(named name: String, of reports: [ReportID], length: Int, time: Timestamp)
    throws
  {
    let mostListed = 10_000
    try writer.run(
      "INSERT INTO packages (name, time, length, reports) VALUES (?, ?, ?, ?)", name, time, length,
      reports.count > mostListed ? nil : reports.flatMap(\.bytes) as Bytes)
    try recordEvidence(length: length)
  }

  /// If it is ever restored, packages from both histories can show where they part.
  func recordBackup(in path: String, length: Int, time: Timestamp) throws {
    try writer.run(
      "INSERT OR REPLACE INTO backups (path, time, length) VALUES (?, ?, ?)", path, time, length)
    try recordEvidence(length: length)
  }
}
