import SatchelCore
import SatchelFormat
import SatchelStorage

extension DeviceReadTransaction {
  func hasPhoto(_ hash: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM photos WHERE hash = ?", hash)
  }

  /// The photos of a report's operations that this device has and the depot is not known to hold,
  /// least recently exported first.
  func unheldPhotos(of report: Int) throws -> [StoredPhoto] {
    try reader.all(
      "SELECT hash, size, is_submission FROM report_photos JOIN photos USING (hash) WHERE report = ? AND in_draft = 0 AND NOT held AND NOT given_up ORDER BY last_export",
      report, as: Self.photo)
  }

  func photos(onlyOfOperations: Bool) throws -> [StoredPhoto] {
    try reader.all(
      "SELECT hash, size, is_submission FROM photos WHERE NOT given_up AND (NOT ? OR hash IN (SELECT hash FROM report_photos WHERE in_draft = 0))",
      onlyOfOperations, as: Self.photo)
  }

  func uploads(to report: Int) throws -> [Photo] {
    try reader.all("SELECT sealed_photo FROM uploads WHERE report = ? ORDER BY rowid", report) {
      try sealer.unseal($0.get("sealed_photo"), as: Photo.self)
    }
  }

  func reports(withPhoto hash: Digest) throws -> [Int] {
    try reader.all("SELECT DISTINCT report FROM report_photos WHERE hash = ?", hash) {
      try $0.get("report")
    }
  }

  fileprivate static func photo(_ row: Row) throws -> StoredPhoto {
    try StoredPhoto(
      hash: row.get("hash"), size: row.get("size"), isSubmission: row.get("is_submission"))
  }
}

extension DeviceWriteTransaction {
  /// Records a photo whose file is durable, and returns the reports that were waiting for it.
  func savePhoto(_ hash: Digest, size: Int, isSubmission: Bool = false) throws -> [Int] {
    let isNew =
      try writer.run(
        "INSERT INTO photos (hash, size, is_submission) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET given_up = 0 WHERE given_up",
        hash, size, isSubmission) > 0
    return isNew ? try reports(withPhoto: hash) : []
  }

  /// Returns the reports that it affects.
  func save(_ holding: HoldingRecord) throws -> [Int] {
    let isNews =
      try writer.run(
        "UPDATE photos SET held = ?1 WHERE hash = ?2 AND held != ?1", holding.isHeld, holding.sha256
      ) > 0
    return isNews ? try reports(withPhoto: holding.sha256) : []
  }

  func save(_ upload: UploadRecord) throws {
    try writer.run(
      """
      INSERT OR IGNORE INTO uploads (report, hash, sealed_photo)
      SELECT number, ?, ? FROM reports WHERE id = ?
      """,
      upload.photo.sha256,
      sealer.seal(upload.photo.json.line), upload.reportID)
  }

  func giveUpPhoto(_ hash: Digest) throws {
    try writer.run("UPDATE photos SET given_up = 1 WHERE hash = ?", hash)
  }

  /// Forgets the photos that no draft or operation names, and returns them.
  func forgetUnusedPhotos() throws -> [StoredPhoto] {
    try writer.all(
      "DELETE FROM photos WHERE hash NOT IN (SELECT hash FROM report_photos UNION ALL SELECT hash FROM waiting_files) RETURNING hash, size, is_submission",
      as: Self.photo)
  }
}
