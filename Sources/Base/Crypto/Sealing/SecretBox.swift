internal import CSodium
import SatchelCore

/// Seals small values with XChaCha20-Poly1305. A sealed value is its nonce, then its ciphertext.
package struct SecretBox: Sendable {
  /// The cost of turning a passphrase into a key with Argon2id.
  package struct Cost: Sendable {
    package let passes: Int
    package let memoryBytes: Int

    package init(passes: Int, memoryBytes: Int) {
      self.passes = passes
      self.memoryBytes = memoryBytes
    }

    package static let moderate = Self(
      passes: Int(crypto_pwhash_argon2id_opslimit_moderate()),
      memoryBytes: crypto_pwhash_argon2id_memlimit_moderate())
  }

  package static let saltSize = 16
  private static let nonceSize = 24
  private static let tagSize = 16

  private let key: Bytes

  package init(dataKey: AgeIdentity) {
    key = Sodium.derive(from: dataKey.secret, salt: [], info: "satchel-store")
  }

  package init(passphrase: Bytes, salt: Bytes, cost: Cost) throws {
    guard salt.count == Self.saltSize, (1...100).contains(cost.passes),
      (8192...4 << 30).contains(cost.memoryBytes)
    else { throw SatchelError.storeDamaged(tr("the settings of its lock make no sense.")) }
    Sodium.start()
    var key = Bytes(repeating: 0, count: 32)
    let status = crypto_pwhash_argon2id(
      &key, 32, passphrase.map(CChar.init(bitPattern:)) + [0], UInt64(passphrase.count), salt,
      UInt64(cost.passes),
      cost.memoryBytes, crypto_pwhash_argon2id_ALG_ARGON2ID13)
    guard status == 0 else { throw Sodium.outOfMemory }
    self.key = key
  }

  package func seal(_ plain: Bytes, random: RandomSource) -> Bytes {
    let nonce = random(Self.nonceSize)
    var sealed = Bytes(repeating: 0, count: plain.count + Self.tagSize)
    crypto_aead_xchacha20poly1305_ietf_encrypt(
      &sealed, nil, plain, UInt64(plain.count), nil, 0, nil, nonce, key)
    return nonce + sealed
  }

  /// Nil if the key is wrong or the value is damaged.
  package func open(_ box: Bytes) -> Bytes? {
    guard box.count >= Self.nonceSize + Self.tagSize else { return nil }
    let sealed = Bytes(box[Self.nonceSize...])
    var plain = Bytes(repeating: 0, count: sealed.count - Self.tagSize)
    let status = crypto_aead_xchacha20poly1305_ietf_decrypt(
      &plain, nil, nil, sealed, UInt64(sealed.count), nil, 0, box, key)
    return status == 0 ? plain : nil
  }
}
