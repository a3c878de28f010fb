import SatchelCore
import SatchelCrypto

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

  /// Whether a form that needs an XForm is withheld from it.
  var lacksXForms: Bool { !isRevoked && !isKeyless && !contact.understands.contains(.xforms) }
}

extension PartyID {
  /// The ID of an account's device that has no keys.
  init(keyless name: String, of account: String) {
    self.init(derivedFrom: Digest(of: [account.folded, name].json.line))
  }
}
