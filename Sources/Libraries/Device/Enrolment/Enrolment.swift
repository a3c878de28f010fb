import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Who the device is, and which depot it trusts. It never changes.
package struct Enrolment: Sendable, JSONConvertible {
  package let invite: InviteHeader
  /// Pinned from the invite.
  package let depotKey: PublicKey

  /// What the release that read the invite understood of it.
  let understood: [Addition]

  init(invite: InviteHeader, depotKey: PublicKey, understood: [Addition] = Addition.all) {
    self.invite = invite
    self.depotKey = depotKey
    self.understood = understood
  }

  package init(json: JSONValue) throws {
    try self.init(
      invite: json.get("invite"), depotKey: json.get("depotKey"),
      understood: json.optional("understood") ?? [])
  }

  package var json: JSONValue {
    .record(["invite": invite, "depotKey": depotKey, "understood": understood])
  }
  package var depotID: PartyID { invite.checkpoint.depotID }
  package var account: String { invite.account }
}
