import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

extension DepotReadTransaction {
  private static let erasureQuery =
    "SELECT id, account, arrived, changed, signature, line FROM erasures"

  func hasErasures() throws -> Bool { try reader.exists("SELECT 1 FROM erasures") }

  func hasErasures(fromEntry position: Int) throws -> Bool {
    try reader.exists("SELECT 1 FROM erasures WHERE changed >= ?", position)
  }

  func erasure(of report: ReportID) throws -> KeptErasure? {
    try reader.first("\(Self.erasureQuery) WHERE id = ?", report, as: erasure)
  }

  func erasure(ofInstance hash: Digest) throws -> KeptErasure? {
    try reader.first(
      "\(Self.erasureQuery) WHERE id = (SELECT report FROM erased_instances WHERE hash = ?)", hash,
      as: erasure)
  }

  func erasedReportID(matching typed: String) throws -> ReportID {
    try reader.resolve(typed, in: "erasures", noun: tr("report"), listedIn: .depotReports)
  }

  func forEachErasure(_ body: (KeptErasure) throws -> Void) throws {
    try reader.forEach(Self.erasureQuery) { try body(erasure($0)) }
  }

  func hasUnconfirmedErasures(_ device: EnrolledDevice) throws -> Bool {
    try !device.isKeyless
      && reader.exists(
        "SELECT 1 FROM erasures WHERE account = ? AND changed >= ?", device.account,
        device.contact.erasuresConfirmed)
  }

  /// Whether the database's files may still hold what was deleted.
  func owesRewrite() throws -> Bool { try reader.value("owesRewrite") ?? false }

  func isErased(photo hash: Digest, for account: String) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM holdings WHERE account = ? AND hash = ? AND erased", account, hash)
  }

  func isNamed(photo hash: Digest, by account: String) throws -> Bool {
    try reader.exists("SELECT 1 FROM report_photos WHERE hash = ? AND account = ?", hash, account)
  }

  /// Those that no account has any more use for.
  ///
  /// - Parameter position: Leaves out those that were let go of before it, in the ledger.
  func erasedPhotos(since position: Int = 0) throws -> [Digest] {
    try reader.all(
      """
      SELECT DISTINCT hash FROM holdings AS gone WHERE erased AND changed >= ? AND NOT EXISTS (
        SELECT 1 FROM holdings WHERE account IN (SELECT name FROM accounts) AND hash = gone.hash AND NOT erased)
      """, position
    ) { try $0.get("hash") }
  }

  /// Of all its operations and uploads, each with the account that named it.
  func namedPhotos(of report: ReportID) throws -> [(account: String, hash: Digest)] {
    try reader.all("SELECT account, hash FROM report_photos WHERE report = ?", report) {
      try ($0.get("account"), $0.get("hash"))
    }
  }

  /// From the columns of the table `erasures`. Its ledger entry has the line's hash.
  func erasure(_ row: Row) throws -> KeptErasure {
    let entry: Int = try row.get("changed")
    var hash: Digest?
    if case .erasure(_, let noticeHash) = try ledgerEntry(at: entry) { hash = noticeHash }
    return try KeptErasure(
      reportID: row.get("id"), account: row.get("account"), arrived: row.get("arrived"),
      entry: entry,
      line: StoredLine(row.get("line"), hash: hash), signature: row.get("signature"))
  }
}

extension DepotWriteTransaction {
  /// - Parameter isForRow: Whether its report never was, so that no form's table tells of it.
  func insertErasure(
    of report: ReportID, isForRow: Bool, account: String, signed: SignedLine, arrived: Int,
    entry: Int
  ) throws {
    try writer.run(
      """
      INSERT INTO erasures (id, account, arrived, changed, signature, line, form)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, coalesce((SELECT form FROM reports WHERE id = ?1), ?7))
      """,
      report, account, arrived, entry, signed.signature, signed.line, isForRow ? "" : nil)
  }

  func markErased(photo hash: Digest, for account: String, changed: Int) throws {
    try writer.run(
      "INSERT OR REPLACE INTO holdings (account, hash, held, erased, changed) VALUES (?, ?, 0, 1, ?)",
      account, hash, changed)
  }

  /// Those that were kept for the devices that carried an operation.
  func deleteVerdictsOwed(on hash: Digest) throws {
    try writer.run("DELETE FROM answers WHERE hash = ?", hash)
  }

  /// Deletes every row that has anything of a report.
  func deleteRecords(of report: ReportID) throws {
    try writer.run(
      "DELETE FROM submissions WHERE operation IN (SELECT number FROM operations WHERE report = ?)",
      report)
    for table in [
      "operations", "reviews", "uploads", "report_photos", "lacked_heads", "accepted_edits",
      "lost_heads",
    ] {
      try writer.run("DELETE FROM \(table) WHERE report = ?", report)
    }
    try writer.run("DELETE FROM reports WHERE id = ?", report)
    try deleteDisplaced(of: report)
    let localIDs: [String] = try writer.all(
      "SELECT local_id FROM local_ids WHERE report = ?", report
    ) { try $0.get("local_id") }
    for id in localIDs {
      try writer.run(
        "UPDATE OR REPLACE local_ids SET local_id = ? WHERE local_id = ? AND report = ?",
        id.asErasedLocalID, id, report)
    }
    try save(owesRewrite: true)
  }

  func save(owesRewrite: Bool) throws { try writer.set("owesRewrite", to: owesRewrite) }

  private func deleteDisplaced(of report: ReportID) throws {
    let rows: [(hash: Digest, entry: Int)] = try writer.all("SELECT hash, entry FROM displaced") {
      try ($0.get("hash"), $0.get("entry"))
    }
    for row in rows {
      guard case .ruling(let ruling) = try ledgerEntry(at: row.entry), ruling.reportID == report
      else { continue }
      try writer.run("DELETE FROM displaced WHERE hash = ?", row.hash)
    }
  }
}

extension String {
  /// An app's own ID for a report can be a person's name, so an erasure keeps only its hash.
  var asErasedLocalID: String { "erased:\(Digest(of: Bytes(self)))" }
}
