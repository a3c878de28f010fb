import SatchelCore

/// An Ed25519 key that checks signatures.
package struct PublicKey: Hashable, Sendable, CustomStringConvertible {
  static let algorithm = Bytes("ssh-ed25519")

  let raw: Bytes
  let blob: Bytes

  init(raw: Bytes) {
    self.raw = raw
    blob = SSHWire.strings(Self.algorithm, raw)
  }

  init?(blob: Bytes) {
    self.init(raw: Bytes(blob.suffix(32)))
    guard raw.count == 32, self.blob == blob else { return nil }
  }

  /// Reads `ssh-ed25519 AAAA…`.
  package init?(_ text: String) {
    let words = Bytes(text).split(separator: 32)
    guard words.count == 2, words[0] == Self.algorithm[...],
      let blob = Base64.decode(Bytes(words[1]))
    else { return nil }
    self.init(blob: blob)
  }

  package var description: String { "ssh-ed25519 \(Base64.encode(blob))" }

  /// As `ssh-keygen -l` prints it.
  package var fingerprint: String {
    Fingerprint.text(of: Digest(of: blob))
  }

  /// The ID of the device or depot whose first signing key this is.
  package var partyID: PartyID { PartyID(derivedFrom: Digest(of: blob)) }
}

extension PublicKey: JSONText {
  package static var spelling: String { tr("an ssh-ed25519 key") }
}
