import SatchelCore
import SatchelCrypto
import SatchelStorage

struct EnrolledDevice: Sendable {
  let id: PartyID
  let account: String
  let signingKey: PublicKey
  /// As text, since reading it costs a scalar multiplication and only receipts need it.
  let recipient: String?
  let enrolledEntry: Int
  var revokedEntry: Int?
  var contact = DeviceContact()

  /// What an app with no keys calls it. Its signing key is then the depot's, and it gets no receipts.
  var keylessName: String?

  var isRevoked: Bool { revokedEntry != nil }
  var isKeyless: Bool { keylessName != nil }
}

extension PartyID {
  /// The ID of an account's device that has no keys.
  init(keyless name: String, of account: String) {
    self.init(derivedFrom: Digest(of: [account.folded, name].json.line))
  }
}

/// A bundle from an unknown device, kept until a person approves or discards it (A2).
struct WaitingBundle: Sendable {
  let fileHash: Digest
  let signingKey: PublicKey
  let recipient: String
  let account: String
  let size: Int
  let received: Timestamp
}

extension DepotStore {
  private static let deviceColumns =
    "id, account, signing_key, recipient, enrolled_entry, revoked_entry, contact, keyless_name"

  func devices() throws -> [EnrolledDevice] {
    try database.all(
      "SELECT \(Self.deviceColumns) FROM devices ORDER BY account, enrolled_entry", as: Self.device)
  }

  func devices(of account: String) throws -> [EnrolledDevice] {
    try database.all(
      "SELECT \(Self.deviceColumns) FROM devices WHERE account = ? ORDER BY enrolled_entry",
      account, as: Self.device)
  }

  func device(_ id: PartyID) throws -> EnrolledDevice? {
    try database.first(
      "SELECT \(Self.deviceColumns) FROM devices WHERE id = ?", id, as: Self.device)
  }

  func deviceID(matching typed: String) throws -> PartyID {
    try database.resolve(typed, in: "devices", noun: "device or account", listedBy: "depot devices")
  }

  func save(_ device: EnrolledDevice) throws {
    try database.run(
      """
      INSERT INTO devices (id, account, signing_key, recipient, enrolled_entry, revoked_entry, contact, keyless_name)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
      ON CONFLICT DO UPDATE SET revoked_entry = ?6, contact = ?7
      """,
      device.id, device.account, device.signingKey.description, device.recipient,
      device.enrolledEntry,
      device.revokedEntry, device.contact, device.keylessName)
  }

  func waitingBundles() throws -> [WaitingBundle] {
    try database.all(
      "SELECT file_hash, signing_key, recipient, account, size, received FROM waiting ORDER BY rowid"
    ) {
      try WaitingBundle(
        fileHash: $0.get(0), signingKey: Self.key($0.get(1)), recipient: $0.get(2),
        account: $0.get(3), size: $0.get(4), received: $0.get(5))
    }
  }

  func insert(_ bundle: WaitingBundle) throws {
    try database.run(
      """
      INSERT OR IGNORE INTO waiting (file_hash, signing_key, recipient, account, size, received)
      VALUES (?, ?, ?, ?, ?, ?)
      """, bundle.fileHash,
      bundle.signingKey.description,
      bundle.recipient, bundle.account, bundle.size, bundle.received)
  }

  func remove(_ bundle: WaitingBundle) throws {
    try database.run("DELETE FROM waiting WHERE file_hash = ?", bundle.fileHash)
  }

  private static func device(_ row: Row) throws -> EnrolledDevice {
    try EnrolledDevice(
      id: row.get(0), account: row.get(1), signingKey: key(row.get(2)), recipient: row.optional(3),
      enrolledEntry: row.get(4),
      revokedEntry: row.optional(5), contact: row.get(6), keylessName: row.optional(7))
  }

  private static func key(_ text: String) throws -> PublicKey {
    guard let key = PublicKey(text) else {
      throw SatchelError.storeDamaged("a device's key cannot be read.")
    }
    return key
  }
}
