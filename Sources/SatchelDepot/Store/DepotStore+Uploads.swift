import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// An upload's record as the depot signed it, and its position in the ledger.
struct KeptUpload: Sendable {
  let signed: SignedLine
  let entry: Int

  func record() throws -> UploadRecord {
    guard let record = try? UploadRecord(json: JSONValue(parsing: signed.line)) else {
      throw SatchelError.storeDamaged("the upload at ledger entry \(entry) cannot be read.")
    }
    return record
  }
}

extension DepotStore {
  private static let uploadQuery = "SELECT line, signature, entry FROM uploads"

  func uploads(to report: ReportID) throws -> [KeptUpload] {
    try database.all("\(Self.uploadQuery) WHERE report = ? ORDER BY entry", report, as: Self.upload)
  }

  func forEachUpload(_ body: (KeptUpload) throws -> Void) throws {
    try database.forEach(Self.uploadQuery) { try body(Self.upload($0)) }
  }

  func forEachUpload(of account: String, since position: Int, _ body: (KeptUpload) throws -> Void)
    throws
  {
    try database.forEach(
      "\(Self.uploadQuery) WHERE account = ? AND changed >= ? ORDER BY changed, entry", account,
      position
    ) { try body(Self.upload($0)) }
  }

  /// The photo must be held already.
  func insert(_ record: UploadRecord, signed: SignedLine, entry: Int) throws {
    let (report, hash) = (record.reportID, record.photo.sha256)
    try database.run(
      """
      INSERT INTO uploads (entry, report, hash, account, changed, signature, line)
      VALUES (?1, ?2, ?3, ?4, ?1, ?5, ?6)
      """, entry, report, hash,
      record.account, signed.signature,
      signed.line)
    try database.run(
      "INSERT OR IGNORE INTO report_photos (report, account, hash, missing) VALUES (?, ?, ?, 0)",
      report, record.account, hash)
    try database.run("UPDATE reports SET changed = ? WHERE id = ?", entry, report)
  }

  /// Makes them news again, for a device that has removed the report and now gets a new head.
  func repeatUploads(to report: ReportID, changed: Int) throws {
    try database.run("UPDATE uploads SET changed = ? WHERE report = ?", changed, report)
  }

  private static func upload(_ row: Row) throws -> KeptUpload {
    try KeptUpload(signed: SignedLine(line: row.get(0), signature: row.get(1)), entry: row.get(2))
  }
}
