import SatchelCore
import SatchelCrypto

/// The public halves of a recovery sheet's keys.
package struct SheetKeys: Equatable, Sendable, JSONConvertible {
  package let recipient: AgeRecipient
  package let signingKey: PublicKey

  package init(_ code: RecoveryCode) {
    recipient = code.identity.recipient
    signingKey = code.signingKey.publicKey
  }

  package init(json: JSONValue) throws {
    recipient = try json.get("recipient")
    signingKey = try json.get("signingKey")
  }

  package var json: JSONValue { .record(["recipient": recipient, "signingKey": signingKey]) }

  /// It is printed on the sheet, and a backup names its sheet by it.
  package var id: String { signingKey.partyID.short }
}
