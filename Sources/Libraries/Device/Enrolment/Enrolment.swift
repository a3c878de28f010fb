import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Who the device is, and which depot it trusts.
package struct Enrolment: Sendable, JSONConvertible {
  package let invite: InviteHeader
  /// Pinned from the invite, and followed since (K2).
  package internal(set) var depot: DepotKeys

  /// Whether the release that read the invite took every section of it.
  let hasReadWholeInvite: Bool

  init(invite: InviteHeader, depot: DepotKeys) {
    self.invite = invite
    self.depot = depot
    hasReadWholeInvite = true
  }

  package init(json: JSONValue) throws {
    invite = try json.get("invite")
    // Released stores have just the one key.
    depot = try json.optional("depot") ?? DepotKeys(json.get("depotKey"))
    let understood: [String] = try json.optional("understood") ?? []
    hasReadWholeInvite = understood.contains("xforms")
  }

  package var json: JSONValue {
    let understood = hasReadWholeInvite ? BundleHeader.optionalSections : []
    return .record(["invite": invite, "depot": depot, "understood": understood])
  }

  /// The depot opens what the device writes, and so does its recovery sheet.
  var lock: AgeLock {
    guard let newest = depot.changes.last else { return .recipient(invite.depotRecipient) }
    return .recipients([newest.recipient, newest.sheet.recipient])
  }

  package var depotID: PartyID { invite.checkpoint.depotID }
  package var account: String { invite.account }
}
