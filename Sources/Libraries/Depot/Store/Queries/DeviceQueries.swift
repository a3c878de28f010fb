import SatchelCore
import SatchelCrypto
import SatchelStorage

extension DepotReadTransaction {
  // Not translated: this is SQL.
  private static let deviceColumns =
    "id, account, signing_key, recipient, enrolled_entry, revoked_entry, contact, keyless_name"

  func devices() throws -> [EnrolledDevice] {
    try reader.all(
      "SELECT \(Self.deviceColumns) FROM devices ORDER BY account, enrolled_entry", as: Self.device)
  }

  func devices(of account: String) throws -> [EnrolledDevice] {
    try reader.all(
      "SELECT \(Self.deviceColumns) FROM devices WHERE account = ? ORDER BY enrolled_entry",
      account, as: Self.device)
  }

  /// Of an account's devices that have keys.
  func signingKeys(of account: String) throws -> [PartyID: PublicKey] {
    var keys: [PartyID: PublicKey] = [:]
    try reader.forEach(
      "SELECT id, signing_key FROM devices WHERE account = ? AND keyless_name IS NULL", account
    ) { row in
      keys[try row.get("id")] = try row.get("signing_key") as PublicKey
    }
    return keys
  }

  func device(_ id: PartyID) throws -> EnrolledDevice? {
    try reader.first(
      "SELECT \(Self.deviceColumns) FROM devices WHERE id = ?", id, as: Self.device)
  }

  func deviceID(matching typed: String) throws -> PartyID {
    try reader.resolve(typed, in: "devices", noun: tr("device or account"), listedIn: .devices)
  }

  func waitingBundles() throws -> [WaitingBundle] {
    try reader.all(
      "SELECT file_hash, signing_key, recipient, account, size, received FROM waiting ORDER BY rowid"
    ) {
      try WaitingBundle(
        fileHash: $0.get("file_hash"), signingKey: $0.get("signing_key"),
        recipient: $0.get("recipient"),
        account: $0.get("account"), size: $0.get("size"), received: $0.get("received"))
    }
  }

  private static func device(_ row: Row) throws -> EnrolledDevice {
    try EnrolledDevice(
      id: row.get("id"), account: row.get("account"), signingKey: row.get("signing_key"),
      recipient: row.optional("recipient"),
      enrolledEntry: row.get("enrolled_entry"),
      revokedEntry: row.optional("revoked_entry"), contact: row.get("contact"),
      keylessName: row.optional("keyless_name"))
  }

}

extension DepotWriteTransaction {
  func save(_ device: EnrolledDevice) throws {
    try writer.run(
      """
      INSERT INTO devices (id, account, signing_key, recipient, enrolled_entry, revoked_entry, contact, keyless_name)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
      ON CONFLICT DO UPDATE SET revoked_entry = ?6, contact = ?7
      """,
      device.id, device.account, device.signingKey, device.recipient,
      device.enrolledEntry,
      device.revokedEntry, device.contact, device.keylessName)
  }

  func insert(_ bundle: WaitingBundle) throws {
    try writer.run(
      """
      INSERT OR IGNORE INTO waiting (file_hash, signing_key, recipient, account, size, received)
      VALUES (?, ?, ?, ?, ?, ?)
      """, bundle.fileHash,
      bundle.signingKey,
      bundle.recipient, bundle.account, bundle.size, bundle.received)
  }

  func remove(_ bundle: WaitingBundle) throws {
    try writer.run("DELETE FROM waiting WHERE file_hash = ?", bundle.fileHash)
  }
}
