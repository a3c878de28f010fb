import SatchelCore
import SatchelCrypto
import SatchelFormat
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

  /// The depot with its devices, or with those of one account.
  func signers(depot: DepotKeys, of account: String? = nil) throws -> Signers {
    var signers = Signers(depot: depot)
    let condition = account == nil ? "?1 IS NULL" : "account = ?1"
    try reader.forEach("SELECT id, account, signing_key FROM devices WHERE \(condition)", account) {
      row in
      try signers.enrol(row.get("id"), for: row.get("account"), key: row.get("signing_key"))
    }
    return signers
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
      ON CONFLICT DO UPDATE SET recipient = ?4, revoked_entry = ?6, contact = ?7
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
