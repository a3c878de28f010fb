internal import CSodium
import SatchelCore

/// An SSHSIG, as `ssh-keygen -Y sign` makes it. A malformed one is a value too: it never verifies.
package struct Signature: Equatable, Sendable {
  /// Keeps a signature made for one purpose from being used for another.
  package enum Namespace: String, Sendable, CaseIterable {
    case manifest = "satchel-manifest"
    case operation = "satchel-operation"
    case checkpoint = "satchel-checkpoint"
    case evidence = "satchel-evidence"
    case upload = "satchel-upload"
    case erasure = "satchel-erasure"
    case archive = "satchel-archive"
    case keys = "satchel-keys"
  }

  private static let magic = Bytes("SSHSIG")
  static let preamble = magic + SSHWire.number(1)
  static let sha256 = Bytes("sha256")

  package let blob: Bytes

  package init(blob: Bytes) { self.blob = blob }
  package init(base64: Bytes) { blob = Base64.decode(base64) ?? [] }
  package init(armoured: Bytes) { blob = SSHWire.unarmour(armoured, label: "SSH SIGNATURE") ?? [] }

  package var base64: String { Base64.encode(blob) }
  package var armoured: Bytes { SSHWire.armour(blob, label: "SSH SIGNATURE") }

  /// Whether it says that it is by this key, which may be untrue.
  package func names(_ key: PublicKey) -> Bool {
    var wire = SSHWire(blob, after: Self.preamble)
    return wire?.string() == key.blob
  }

  /// - Parameter hash: The message's SHA-256, if the caller has it already.
  package func isValid(
    for message: Bytes, hash: Digest? = nil, by key: PublicKey, as namespace: Namespace
  ) -> Bool {
    guard var wire = SSHWire(blob, after: Self.preamble), wire.string() == key.blob,
      wire.string() == Bytes(namespace.rawValue), wire.string() != nil,
      let hashName = wire.string(),
      var inner = wire.string().flatMap({ SSHWire($0) }), wire.isAtEnd,
      inner.string() == PublicKey.algorithm, let raw = inner.string(), raw.count == 64,
      inner.isAtEnd
    else { return false }
    Sodium.start()
    var digest = Bytes(repeating: 0, count: 64)
    switch hashName {
    case Self.sha256: digest = (hash ?? Digest(of: message)).bytes
    case Bytes("sha512"): crypto_hash_sha512(&digest, message, UInt64(message.count))
    default: return false
    }
    let signed = Self.signedBytes(namespace: namespace, hashName: hashName, digest: digest)
    return crypto_sign_verify_detached(raw, signed, UInt64(signed.count), key.raw) == 0
  }

  static func signedBytes(namespace: Namespace, hashName: Bytes, digest: Bytes) -> Bytes {
    magic + SSHWire.strings(Bytes(namespace.rawValue), [], hashName, digest)
  }
}

extension Signature: JSONConvertible {
  package init(json: JSONValue) throws { self.init(base64: Bytes(try String(json: json))) }
  package var json: JSONValue { .string(base64) }
}

extension PublicKey {
  /// The message after a bare Ed25519 signature, if that is valid. Forms can check such texts.
  package static func message(in signed: Bytes, signedBy key: Bytes) -> Bytes? {
    guard signed.count >= 64, key.count == 32 else { return nil }
    Sodium.start()
    let message = Bytes(signed.dropFirst(64))
    return crypto_sign_verify_detached(signed, message, UInt64(message.count), key) == 0
      ? message : nil
  }
}
