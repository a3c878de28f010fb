import SatchelCore
import SatchelFormat
import SatchelStorage

/// Which bundles came in, and which receipts went out.
extension DepotStore {
  /// - Parameter changed: Nil if the import was stopped before the bundle's operations.
  func record(bundle id: Digest, from device: PartyID, changed: Int?) throws {
    try database.run(
      """
      INSERT INTO bundles (device, id, changed)
      VALUES (?1, ?2, ?3)
      ON CONFLICT DO UPDATE SET changed = coalesce(?3, changed)
      """,
      device, id, changed)
  }

  func hasImported(bundle id: Digest, from device: PartyID) throws -> Bool {
    try database.count(
      "SELECT changed IS NOT NULL FROM bundles WHERE device = ? AND id = ?", device, id) == 1
  }

  func wasInterrupted(bundle id: Digest, from device: PartyID) throws -> Bool {
    try database.count(
      "SELECT changed IS NULL FROM bundles WHERE device = ? AND id = ?", device, id) == 1
  }

  func bundles(from device: PartyID, since position: Int) throws -> [Digest] {
    try database.all(
      "SELECT id FROM bundles WHERE device = ? AND changed >= ? ORDER BY changed", device, position
    ) { try $0.get(0) }
  }

  func record(receipt checkpoint: Checkpoint, to device: PartyID, owed: OwedNews) throws {
    try database.run(
      "INSERT INTO receipts (device, length, root, owed) VALUES (?, ?, ?, ?)", device,
      checkpoint.length, checkpoint.root, owed)
  }

  /// What a receipt left out, or nil if the device was issued none with that checkpoint.
  func owed(byReceipt checkpoint: Checkpoint, to device: PartyID) throws -> OwedNews? {
    try database.first(
      "SELECT owed FROM receipts WHERE device = ? AND length = ?", device, checkpoint.length
    ) { try $0.get("owed") }
  }

  func checkpoints(issuedTo device: PartyID, since length: Int) throws -> [Checkpoint] {
    try database.all(
      "SELECT length, root FROM receipts WHERE device = ? AND length >= ? ORDER BY length", device,
      length
    ) {
      try Checkpoint(length: $0.get(0), root: $0.get(1))
    }
  }

  func record(receiptFile name: String, to device: PartyID) throws {
    try database.run(
      "INSERT OR IGNORE INTO receipt_files (name, device) VALUES (?, ?)", name, device)
  }

  func addressee(ofReceiptFile name: String) throws -> PartyID? {
    try database.first("SELECT device FROM receipt_files WHERE name = ?", name) { try $0.get(0) }
  }
}
