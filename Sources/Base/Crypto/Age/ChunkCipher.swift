import SatchelCore

/// Seals and opens the 64 KiB chunks of an age payload, each independently of the others.
struct ChunkCipher: Sendable {
  static let plainSize = 65_536
  static let tagSize = 16
  static let sealedSize = plainSize + tagSize
  static let nonceSize = 16

  private let key: Bytes
  private let bulk = bulkCipher.withLock { $0 }

  init(fileKey: Bytes, nonce: Bytes) {
    key = Sodium.derive(from: fileKey, salt: nonce, info: "payload")
  }

  func seal(
    _ plain: UnsafeRawBufferPointer, index: Int, isFinal: Bool,
    into sealed: UnsafeMutableRawBufferPointer
  ) {
    precondition(sealed.count >= plain.count + Self.tagSize)
    cipher(for: plain.count).seal(plain, key: key, nonce: nonce(index, isFinal), into: sealed)
  }

  func open(
    _ sealed: UnsafeRawBufferPointer, index: Int, isFinal: Bool,
    into plain: UnsafeMutableRawBufferPointer
  ) -> Bool {
    precondition(plain.count >= sealed.count - Self.tagSize)
    return cipher(for: sealed.count).open(
      sealed, key: key, nonce: nonce(index, isFinal), into: plain)
  }

  /// The other library takes a few milliseconds to start, which a small file would not win back.
  private func cipher(for size: Int) -> any ChaChaPoly {
    size < Self.plainSize ? SodiumCipher() : bulk
  }

  private func nonce(_ index: Int, _ isFinal: Bool) -> Bytes {
    withUnsafeBytes(of: UInt64(index).bigEndian) { [0, 0, 0] + $0 + [isFinal ? 1 : 0] }
  }
}
