import SatchelCore
import SatchelFormat

/// Which bundles came in, and which receipts went out.
extension DepotReadTransaction {
  func hasImported(bundle id: Digest, from device: PartyID) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM bundles WHERE device = ? AND id = ? AND changed IS NOT NULL", device, id)
  }

  func wasInterrupted(bundle id: Digest, from device: PartyID) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM bundles WHERE device = ? AND id = ? AND changed IS NULL", device, id)
  }

  func bundles(from device: PartyID, since position: Int) throws -> [Digest] {
    try reader.all(
      "SELECT id FROM bundles WHERE device = ? AND changed >= ? ORDER BY changed", device, position
    ) { try $0.get("id") }
  }

  /// What a receipt left out, or nil if the device was issued none with that checkpoint.
  func owed(byReceipt checkpoint: Checkpoint, to device: PartyID) throws -> OwedNews? {
    try reader.first(
      "SELECT owed FROM receipts WHERE device = ? AND length = ?", device, checkpoint.length
    ) { try $0.get("owed") }
  }

  /// Its checkpoint's length, and what it left out.
  func lastReceipt(to device: PartyID) throws -> (length: Int, owed: OwedNews)? {
    try reader.first(
      "SELECT length, owed FROM receipts WHERE device = ? ORDER BY length DESC LIMIT 1", device
    ) {
      try ($0.get("length"), $0.get("owed"))
    }
  }

  func checkpoints(issuedTo device: PartyID, since length: Int) throws -> [Checkpoint] {
    try reader.all(
      "SELECT length, root FROM receipts WHERE device = ? AND length >= ? ORDER BY length", device,
      length
    ) {
      try Checkpoint(length: $0.get("length"), root: $0.get("root"))
    }
  }

  func addressee(ofReceiptFile name: String) throws -> PartyID? {
    try reader.first("SELECT device FROM receipt_files WHERE name = ?", name) {
      try $0.get("device")
    }
  }
}

extension DepotWriteTransaction {
  /// - Parameter changed: Nil if the import was stopped before the bundle's operations.
  func record(bundle id: Digest, from device: PartyID, changed: Int?) throws {
    try writer.run(
      """
      INSERT INTO bundles (device, id, changed)
      VALUES (?1, ?2, ?3)
      ON CONFLICT DO UPDATE SET changed = coalesce(?3, changed)
      """,
      device, id, changed)
  }

  func record(receipt checkpoint: Checkpoint, to device: PartyID, owed: OwedNews) throws {
    try writer.run(
      "INSERT INTO receipts (device, length, root, owed) VALUES (?, ?, ?, ?)", device,
      checkpoint.length, checkpoint.root, owed)
  }

  /// Makes the head of one of its account's reports news for a device, with the photos uploaded to it.
  func record(lackedHeadOf report: ReportID, by device: PartyID, changed: Int) throws {
    try writer.run(
      "INSERT OR REPLACE INTO lacked_heads (device, report, changed) VALUES (?, ?, ?)", device,
      report, changed)
    try repeatUploads(to: report, changed: changed)
  }

  func record(receiptFile name: String, to device: PartyID) throws {
    try writer.run(
      "INSERT OR IGNORE INTO receipt_files (name, device) VALUES (?, ?)", name, device)
  }
}
