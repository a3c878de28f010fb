import SatchelCore
import SatchelFormat
import SatchelStorage

extension DepotReadTransaction {
  private static let uploadQuery = "SELECT report, line, signature, entry FROM uploads"

  func uploads(to report: ReportID) throws -> [KeptUpload] {
    try reader.all("\(Self.uploadQuery) WHERE report = ? ORDER BY entry", report, as: upload)
  }

  /// An operation's own photos, and those uploaded to its report (N5).
  func allPhotos(of operation: ReportOperation) throws -> [Photo] {
    operation.photos.withoutSubmission.adding(
      uploads: try uploads(to: operation.reportID).map { try $0.record().photo })
  }

  func forEachUpload(_ body: (KeptUpload) throws -> Void) throws {
    try reader.forEach(Self.uploadQuery) { try body(upload($0)) }
  }

  func upload(_ row: Row) throws -> KeptUpload {
    let entry: Int = try row.get("entry")
    var hash: Digest?
    if case .upload(_, _, let uploadHash) = try ledgerEntry(at: entry) { hash = uploadHash }
    return try KeptUpload(
      reportID: row.get("report"),
      line: StoredLine(row.get("line"), hash: hash),
      signature: row.get("signature"), entry: entry)
  }
}

extension DepotWriteTransaction {
  /// The photo must be held already.
  func insert(_ record: UploadRecord, signed: SignedLine, entry: Int) throws {
    let report = record.reportID
    let hash = record.photo.sha256
    try writer.run(
      """
      INSERT INTO uploads (entry, report, hash, account, changed, signature, line)
      VALUES (?1, ?2, ?3, ?4, ?1, ?5, ?6)
      """, entry, report, hash,
      record.account, signed.signature,
      signed.line)
    try writer.run(
      "INSERT OR IGNORE INTO report_photos (report, account, hash, missing) VALUES (?, ?, ?, 0)",
      report, record.account, hash)
    try writer.run("UPDATE reports SET changed = ? WHERE id = ?", entry, report)
  }

  /// Makes them news again, for a device that has removed the report and now gets a new head.
  func repeatUploads(to report: ReportID, changed: Int) throws {
    try writer.run("UPDATE uploads SET changed = ? WHERE report = ?", changed, report)
  }
}
