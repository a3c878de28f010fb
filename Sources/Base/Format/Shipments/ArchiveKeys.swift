import SatchelCore
import SatchelCrypto
import SatchelStorage

/// An archive's public keys, as a file for its depots. The signing key vouches for the other, so
/// one fingerprint covers both.
package struct ArchiveKeys: Sendable, JSONConvertible, StoredAsJSON {
  package let name: String
  package let signingKey: PublicKey
  package let recipient: AgeRecipient
  private let signature: Signature

  package init(name: String, _ keys: KeyPair) {
    self.name = name
    signingKey = keys.signing.publicKey
    recipient = keys.identity.recipient
    signature = keys.signing.sign(Bytes("\(recipient)\n"), as: .archive)
  }

  package init(json: JSONValue) throws {
    try json.refuseIfNewer(tr("This file"))
    name = try json.get("name")
    signingKey = try json.get("signingKey")
    recipient = try json.get("recipient")
    signature = try json.get("signature")
    guard Name.lengths.contains(name.unicodeScalars.count),
      signature.isValid(for: Bytes("\(recipient)\n"), by: signingKey, as: .archive)
    else { throw Self.unreadable }
  }

  /// Reads the file, however it has been passed on.
  package init(saved bytes: Bytes) throws {
    do { try self.init(json: JSONValue(saved: bytes)) } catch let error as SatchelError {
      throw error.code == .formatTooNew ? error : Self.unreadable
    }
  }

  package var id: PartyID { signingKey.partyID }

  package var json: JSONValue {
    .record([
      "v": 1, "name": name, "signingKey": signingKey, "recipient": recipient,
      "signature": signature,
    ])
  }

  private static var unreadable: SatchelError {
    .invalid(
      tr("It is not the file with a head office's keys, or it has been changed."),
      hint: tr("Ask the head office for that file again."))
  }
}
