import SatchelCore

extension DepotReadTransaction {
  /// A photo counts as held only for an account that has delivered its bytes (V13).
  func holds(_ hash: Digest, for account: String) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM holdings WHERE account = ? AND hash = ? AND held", account, hash)
  }

  /// The reports that wait for a photo, and gave it a smaller size than it has.
  func reports(understating hash: Digest, size: Int, of account: String) throws -> [ReportID] {
    try reader.all(
      """
      SELECT report FROM report_photos
      WHERE account = ? AND hash = ? AND missing = 1 AND coalesce(declared_size, 0) < ?
      """, account, hash, size
    ) { try $0.get("report") }
  }

  func missingPhotoCount() throws -> Int {
    try reader.count("SELECT count(*) FROM report_photos WHERE missing = 1")
      + reader.count(
        "SELECT coalesce(sum(absent), 0) FROM reports WHERE absent > 0 AND duplicate_of IS NULL")
  }

  /// - Parameter position: Leaves out those that have been held since before it, in the ledger.
  func heldPhotos(since position: Int = 0) throws -> [Digest] {
    try reader.all(
      "SELECT DISTINCT hash FROM holdings WHERE held = 1 AND changed >= ? ORDER BY hash", position
    ) {
      try $0.get("hash")
    }
  }

  /// Those that were held once, and have been corrupted since.
  func unheldPhotos() throws -> [(account: String, hash: Digest)] {
    try reader.all("SELECT account, hash FROM holdings WHERE held = 0 AND NOT erased") {
      (try $0.get("account"), try $0.get("hash"))
    }
  }
}

extension DepotWriteTransaction {
  /// One that was held before becomes news again, since its sender did not know.
  func hold(_ hash: Digest, for account: String, changed: Int) throws {
    try writer.run(
      "INSERT OR REPLACE INTO holdings (account, hash, held, changed) VALUES (?, ?, 1, ?)", account,
      hash, changed)
    // A table exported earlier lacks this photo, so its report has changed.
    try writer.run(
      "UPDATE reports SET changed = ? WHERE id IN (SELECT report FROM report_photos WHERE account = ? AND hash = ? AND missing = 1)",
      changed, account, hash)
    try writer.run(
      "UPDATE report_photos SET missing = 0 WHERE account = ? AND hash = ? AND missing = 1",
      account, hash)

  }

  func stopHolding(_ hash: Digest, changed: Int) throws {
    try writer.run(
      "UPDATE holdings SET held = 0, changed = ? WHERE account IN (SELECT name FROM accounts) AND hash = ?",
      changed, hash)
  }

  /// Brings reports' missing photos into line after `stopHolding`.
  func recountMissingPhotos() throws {
    try writer.run(
      "UPDATE report_photos SET missing = 1 WHERE missing = 0 AND (account, hash) IN (SELECT account, hash FROM holdings WHERE held = 0)"
    )
  }

  func expectPhotos(of operation: ReportOperation, changed: Int) throws {
    let account = operation.author.account
    for photo in operation.photos {
      // An erased photo that a report names again is wanted after all (E4).
      try writer.run(
        "UPDATE holdings SET erased = 0, changed = ? WHERE account = ? AND hash = ? AND erased",
        changed, account, photo.sha256)
      try writer.run(
        """
        INSERT INTO report_photos (report, account, hash, missing, declared_size)
        VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET declared_size = ?5 WHERE declared_size > ?5
        """, operation.reportID, account, photo.sha256, !holds(photo.sha256, for: account),
        photo.size)
    }
  }
}
