internal import CSodium
import SatchelCore
import Synchronization

/// ChaCha20-Poly1305 (RFC 8439) from some library, with no associated data.
package protocol ChaChaPoly: Sendable {
  /// - Parameter sealed: Has room for the text and its tag.
  func seal(
    _ plain: UnsafeRawBufferPointer, key: Bytes, nonce: Bytes,
    into sealed: UnsafeMutableRawBufferPointer)
  /// If it returns false, nothing in `plain` may be used.
  func open(
    _ sealed: UnsafeRawBufferPointer, key: Bytes, nonce: Bytes,
    into plain: UnsafeMutableRawBufferPointer
  ) -> Bool
}

/// What the full chunks of age files go through. A program that links a quicker library sets it as it starts.
package let bulkCipher = Mutex<any ChaChaPoly>(SodiumCipher())

package struct SodiumCipher: ChaChaPoly {
  package init() { Sodium.start() }

  package func seal(
    _ plain: UnsafeRawBufferPointer, key: Bytes, nonce: Bytes,
    into sealed: UnsafeMutableRawBufferPointer
  ) {
    guard let output = sealed.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return }
    crypto_aead_chacha20poly1305_ietf_encrypt(
      output, nil, plain.baseAddress?.assumingMemoryBound(to: UInt8.self), UInt64(plain.count), nil,
      0, nil, nonce, key)
  }

  package func open(
    _ sealed: UnsafeRawBufferPointer, key: Bytes, nonce: Bytes,
    into plain: UnsafeMutableRawBufferPointer
  ) -> Bool {
    guard let input = sealed.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return false }
    return crypto_aead_chacha20poly1305_ietf_decrypt(
      plain.baseAddress?.assumingMemoryBound(to: UInt8.self), nil, nil, input, UInt64(sealed.count),
      nil, 0, nonce, key) == 0
  }
}
