import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// An upload's record as the depot signed it, and its position in the ledger.
struct KeptUpload: Sendable {
  let reportID: ReportID
  let line: StoredLine
  let signature: Signature
  let entry: Int

  func signed() throws -> SignedLine {
    let line = try line.checked(as: "the upload at ledger entry \(entry) to the report \(reportID)")
    return SignedLine(line: line, signature: signature)
  }

  func record() throws -> UploadRecord { try UploadRecord(json: JSONValue(parsing: signed().line)) }
}

extension DepotStore {
  private static let uploadQuery = "SELECT report, line, signature, entry FROM uploads"

  func uploads(to report: ReportID) throws -> [KeptUpload] {
    try database.all("\(Self.uploadQuery) WHERE report = ? ORDER BY entry", report, as: upload)
  }

  func forEachUpload(_ body: (KeptUpload) throws -> Void) throws {
    try database.forEach(Self.uploadQuery) { try body(upload($0)) }
  }

  /// The photo must be held already.
  func insert(_ record: UploadRecord, signed: SignedLine, entry: Int) throws {
    let report = record.reportID
    let hash = record.photo.sha256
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

  func upload(_ row: Row) throws -> KeptUpload {
    let entry: Int = try row.get("entry")
    return try KeptUpload(
      reportID: row.get("report"),
      line: StoredLine(row.get("line"), hash: hash("uploadHash", inEntryAt: entry)),
      signature: row.get("signature"), entry: entry)
  }
}
