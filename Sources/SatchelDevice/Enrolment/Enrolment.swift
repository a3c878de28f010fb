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
