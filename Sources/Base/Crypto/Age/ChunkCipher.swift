internal import CSodium
import SatchelCore

/// Seals and opens the 64 KiB chunks of an age payload, each independently of the others.
struct ChunkCipher: Sendable {
  static let plainSize = 65_536
  static let tagSize = 16
  static let sealedSize = plainSize + tagSize
  static let nonceSize = 16

  private let key: Bytes

  init(fileKey: Bytes, nonce: Bytes) {
    key = Sodium.derive(from: fileKey, salt: nonce, info: "payload")
  }

  func seal(
    _ plain: UnsafeRawBufferPointer, index: Int, isFinal: Bool,
    into sealed: UnsafeMutableRawBufferPointer
  ) {
    precondition(sealed.count >= plain.count + Self.tagSize)
    guard let output = sealed.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return }
    crypto_aead_chacha20poly1305_ietf_encrypt(
      output, nil, plain.baseAddress?.assumingMemoryBound(to: UInt8.self), UInt64(plain.count), nil,
      0, nil,
      nonce(index, isFinal), key)
  }

  func open(
    _ sealed: UnsafeRawBufferPointer, index: Int, isFinal: Bool,
    into plain: UnsafeMutableRawBufferPointer
  ) -> Bool {
    precondition(plain.count >= sealed.count - Self.tagSize)
    guard let input = sealed.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return false }
    return crypto_aead_chacha20poly1305_ietf_decrypt(
      plain.baseAddress?.assumingMemoryBound(to: UInt8.self), nil, nil, input, UInt64(sealed.count),
      nil, 0,
      nonce(index, isFinal), key) == 0
  }

  private func nonce(_ index: Int, _ isFinal: Bool) -> Bytes {
    withUnsafeBytes(of: UInt64(index).bigEndian) { [0, 0, 0] + $0 + [isFinal ? 1 : 0] }
  }
}
