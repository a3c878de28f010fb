import SatchelCore
import SatchelStorage

extension DepotStore {
  /// A photo counts as held only for an account that has delivered its bytes (V13).
  func holds(_ hash: Digest, for account: String) throws -> Bool {
    try database.count("SELECT held FROM holdings WHERE account = ? AND hash = ?", account, hash)
      == 1
  }

  /// Returns whether it is new. One held before becomes news again, since its sender did not know.
  @discardableResult
  func hold(_ hash: Digest, for account: String, _ ledger: Ledger) throws -> Bool {
    let isNew = try !holds(hash, for: account)
    let changed = ledger.length
    if isNew { try ledger.append(.photo, ["account": account, "sha256": hash, "held": true]) }
    try database.run(
      "INSERT OR REPLACE INTO holdings (account, hash, held, changed) VALUES (?, ?, 1, ?)", account,
      hash, changed)
    // A table exported earlier lacks this photo, so its report has changed.
    try database.run(
      "UPDATE reports SET changed = ? WHERE id IN (SELECT report FROM report_photos WHERE account = ? AND hash = ? AND missing = 1)",
      changed, account, hash)
    try database.run(
      "UPDATE report_photos SET missing = 0 WHERE account = ? AND hash = ? AND missing = 1",
      account, hash)
    return isNew
  }

  func stopHolding(_ hash: Digest, changed: Int) throws {
    try database.run(
      "UPDATE holdings SET held = 0, changed = ? WHERE account IN (SELECT name FROM accounts) AND hash = ?",
      changed, hash)
  }

  /// Brings reports' missing photos into line after `stopHolding`.
  func recountMissingPhotos() throws {
    try database.run(
      "UPDATE report_photos SET missing = 1 WHERE missing = 0 AND (account, hash) IN (SELECT account, hash FROM holdings WHERE held = 0)"
    )
  }

  func expectPhotos(of operation: ReportOperation) throws {
    let account = operation.author.account
    for photo in operation.photos {
      try database.run(
        """
        INSERT INTO report_photos (report, account, hash, missing, declared_size)
        VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET declared_size = ?5 WHERE declared_size > ?5
        """, operation.reportID, account, photo.sha256, !holds(photo.sha256, for: account),
        photo.size)
    }
  }

  /// The reports that wait for a photo, and gave it a smaller size than it has.
  func reports(understating hash: Digest, size: Int, of account: String) throws -> [ReportID] {
    try database.all(
      """
      SELECT report FROM report_photos
      WHERE account = ? AND hash = ? AND missing = 1 AND coalesce(declared_size, 0) < ?
      """, account, hash, size
    ) { try $0.get("report") }
  }

  func missingPhotoCount() throws -> Int {
    try database.count("SELECT count(*) FROM report_photos WHERE missing = 1")
  }

  func heldPhotos() throws -> [Digest] {
    try database.all("SELECT DISTINCT hash FROM holdings WHERE held = 1 ORDER BY hash") {
      try $0.get(0)
    }
  }

  /// Those that were held once, and have rotted since.
  func unheldPhotos() throws -> [(account: String, hash: Digest)] {
    try database.all("SELECT account, hash FROM holdings WHERE held = 0") {
      (try $0.get(0), try $0.get(1))
    }
  }
}
