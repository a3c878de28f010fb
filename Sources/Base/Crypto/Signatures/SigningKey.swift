internal import CSodium
import SatchelCore

/// A secret Ed25519 key.
package struct SigningKey: Sendable {
  private static let magic = Bytes("openssh-key-v1\0")
  private static let label = "OPENSSH PRIVATE KEY"

  /// The seed, then the public key.
  private let secret: Bytes
  package let publicKey: PublicKey

  package init(random: RandomSource) { self.init(seed: random(32)) }

  init(seed: Bytes) {
    Sodium.start()
    var raw = Bytes(repeating: 0, count: 32)
    var secret = Bytes(repeating: 0, count: 64)
    crypto_sign_seed_keypair(&raw, &secret, seed)
    self.secret = secret
    publicKey = PublicKey(raw: raw)
  }

  /// Reads an OpenSSH private key file that has no passphrase.
  package init?(file: Bytes) {
    guard
      var outer = SSHWire.unarmour(file, label: Self.label).flatMap({
        SSHWire($0, after: Self.magic)
      }),
      outer.string() == Bytes("none"), outer.string() != nil, outer.string() != nil,
      outer.number() == 1, let blob = outer.string(),
      var inner = outer.string().flatMap({ SSHWire($0) }),
      inner.number() == inner.number(), inner.string() == PublicKey.algorithm,
      inner.string() != nil,
      let secret = inner.string(), secret.count == 64
    else { return nil }
    self.init(seed: Bytes(secret.prefix(32)))
    guard publicKey.blob == blob else { return nil }
  }

  /// An OpenSSH private key file, which `ssh-keygen` can use.
  package var file: Bytes {
    var inner = SSHWire.number(0) + SSHWire.number(0) + publicKey.blob + SSHWire.strings(secret, [])
    inner += (1..<8).prefix((8 - inner.count % 8) % 8)
    let header = SSHWire.strings(Bytes("none"), Bytes("none"), []) + SSHWire.number(1)
    return SSHWire.armour(
      Self.magic + header + SSHWire.strings(publicKey.blob, inner), label: Self.label)
  }

  package func sign(_ message: Bytes, as namespace: Signature.Namespace) -> Signature {
    let digest = Digest(of: message).bytes
    let signed = Signature.signedBytes(
      namespace: namespace, hashName: Signature.sha256, digest: digest)
    var raw = Bytes(repeating: 0, count: 64)
    crypto_sign_detached(&raw, nil, signed, UInt64(signed.count), secret)
    let body = SSHWire.strings(
      publicKey.blob, Bytes(namespace.rawValue), [], Signature.sha256,
      SSHWire.strings(PublicKey.algorithm, raw))
    return Signature(blob: Signature.preamble + body)
  }
}
