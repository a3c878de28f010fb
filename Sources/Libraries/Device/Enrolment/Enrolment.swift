import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Who the device is, and which depot it trusts. It never changes.
package struct Enrolment: Sendable, JSONConvertible {
  package let invite: InviteHeader
  /// Pinned from the invite.
  package let depotKey: PublicKey

  /// Whether the release that read the invite took every section of it.
  let hasReadWholeInvite: Bool

  init(invite: InviteHeader, depotKey: PublicKey) {
    self.invite = invite
    self.depotKey = depotKey
    hasReadWholeInvite = true
  }

  package init(json: JSONValue) throws {
    invite = try json.get("invite")
    depotKey = try json.get("depotKey")
    let understood: [String] = try json.optional("understood") ?? []
    hasReadWholeInvite = understood.contains("xforms")
  }

  package var json: JSONValue {
    let understood = hasReadWholeInvite ? BundleHeader.optionalSections : []
    return .record(["invite": invite, "depotKey": depotKey, "understood": understood])
  }

  package var depotID: PartyID { invite.checkpoint.depotID }
  package var account: String { invite.account }
}
