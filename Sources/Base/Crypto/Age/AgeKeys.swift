internal import CSodium
import SatchelCore

/// An X25519 public key, written `age1…`.
package struct AgeRecipient: Hashable, Sendable, CustomStringConvertible {
  let raw: Bytes

  init(raw: Bytes) { self.raw = raw }

  package init?(_ text: String) {
    // Nothing can be encrypted to a point of low order.
    guard let raw = Bech32.decodeKey(text, prefix: "age"),
      AgeIdentity(secret: Bytes(repeating: 1, count: 32)).sharedSecret(with: raw) != nil
    else { return nil }
    self.raw = raw
  }

  package var description: String { Bech32.encode(raw, prefix: "age") }
}

extension AgeRecipient: JSONText {
  package static var spelling: String { tr("an age recipient") }
}

/// An X25519 secret key, written `AGE-SECRET-KEY-1…`.
package struct AgeIdentity: Sendable {
  private static let prefix = "age-secret-key-"

  let secret: Bytes

  init(secret: Bytes) {
    Sodium.start()
    self.secret = secret
  }

  package init(random: RandomSource) { self.init(secret: random(32)) }

  /// A hash that only this identity's holder can work out: HMAC-SHA-256 under a key derived for
  /// the purpose.
  package func tag(for message: Bytes, purpose: String) -> Digest {
    Digest {
      $0.copyBytes(
        from: Sodium.hmac(key: Sodium.derive(from: secret, salt: [], info: purpose), message))
    }
  }

  /// Reads an identity file, in which lines that start with `#` are comments.
  package init?(file: Bytes) {
    guard
      let line = file.split(separator: .lineFeed).first(where: { $0.first != 35 }).map({
        Bytes($0).text
      }),
      line == line.uppercased(),
      let secret = Bech32.decodeKey(line.lowercased(), prefix: Self.prefix)
    else { return nil }
    self.init(secret: secret)
  }

  /// Every identity in a file, in its order.
  package static func all(inFile file: Bytes) -> [AgeIdentity] {
    file.split(separator: .lineFeed).compactMap { AgeIdentity(file: Bytes($0)) }
  }

  /// An identity file, which `age -d -i` can use.
  package var file: Bytes { Bytes(Bech32.encode(secret, prefix: Self.prefix).uppercased() + "\n") }

  package var recipient: AgeRecipient {
    var raw = Bytes(repeating: 0, count: 32)
    crypto_scalarmult_base(&raw, secret)
    return AgeRecipient(raw: raw)
  }

  func sharedSecret(with point: Bytes) -> Bytes? {
    var shared = Bytes(repeating: 0, count: 32)
    return crypto_scalarmult(&shared, secret, point) == 0 ? shared : nil
  }
}

/// Whom a file is encrypted to.
package enum AgeLock: Sendable {
  /// Any one of them can open it.
  case recipients([AgeRecipient])
  case passphrase(String, workFactor: Int)

  package static func recipient(_ only: AgeRecipient) -> Self { .recipients([only]) }

  package var recipientCount: Int { if case .recipients(let all) = self { all.count } else { 1 } }
}

/// What may open a file.
package enum AgeKey: Sendable {
  /// Any one of them.
  case identities([AgeIdentity])
  case passphrase(String)

  package static func identity(_ only: AgeIdentity) -> Self { .identities([only]) }
}

package enum AgeFailure: Error, Equatable {
  case malformedHeader
  case noMatchingKey
  case headerAltered
  case payloadDamaged
}
