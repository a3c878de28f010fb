import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Who the device is, and which depot it trusts. It never changes.
package struct Enrolment: Sendable, JSONConvertible {
  package let invite: InviteHeader
  /// Pinned from the invite.
  package let depotKey: PublicKey

  init(invite: InviteHeader, depotKey: PublicKey) {
    self.invite = invite
    self.depotKey = depotKey
  }

  package init(json: JSONValue) throws {
    try self.init(invite: json.get("invite"), depotKey: json.get("depotKey"))
  }
  package var json: JSONValue { .record(["invite": invite, "depotKey": depotKey]) }

  package var depotID: PartyID { invite.checkpoint.depotID }
  package var account: String { invite.account }
}

/// What the device last heard from the depot.
package struct Standing: Sendable, JSONConvertible {
  package var checkpoint: SignedCheckpoint
  package var settings = Settings()
  package var role: Role
  package var isRevoked = false
  package var backup: ReceiptHeader.Backup?
  /// When the latest receipt was applied, by this device's clock, and written, by the depot's.
  package var lastReceipt: Timestamp?
  package var depotTime: Timestamp?

  init(checkpoint: SignedCheckpoint, role: Role) {
    self.checkpoint = checkpoint
    self.role = role
  }

  package init(json: JSONValue) throws {
    try self.init(checkpoint: json.get("checkpoint"), role: json.get("role"))
    settings = try json.get("settings")
    isRevoked = try json.get("revoked")
    backup = try json.optional("backup")
    lastReceipt = try json.optional("lastReceipt")
    depotTime = try json.optional("depotTime")
  }

  package var json: JSONValue {
    .record([
      "checkpoint": checkpoint, "role": role, "settings": settings, "revoked": isRevoked,
      "backup": backup,
      "lastReceipt": lastReceipt, "depotTime": depotTime,
    ])
  }
}
