internal import CSodium
import SatchelCore
import SatchelPlatform

/// A spool whose file is encrypted with XChaCha20, under a key that is never written down. Whatever
/// a crash leaves of it, nobody can read.
package final class SealedSpool: Spooling {
  private let spool: Spool
  private let stream: KeyStream

  package init(_ spool: Spool, random: RandomSource) {
    Sodium.start()
    self.spool = spool
    stream = KeyStream(key: random(32), nonce: random(24))
  }

  package var size: Int { spool.size }

  @discardableResult
  package func append(_ bytes: UnsafeRawBufferPointer) throws -> Range<Int> {
    try stream.applied(to: bytes, at: size).withUnsafeBytes { try spool.append($0) }
  }

  package func finish() throws -> any SharedSource {
    OpenedSource(sealed: try spool.finish(), stream: stream)
  }
}

private struct KeyStream: Sendable {
  private static let blockSize = 64

  let key: Bytes
  let nonce: Bytes

  /// libsodium starts only where a block does, so the bytes are moved to their place in one.
  func applied(to bytes: UnsafeRawBufferPointer, at offset: Int) -> ArraySlice<UInt8> {
    let (block, lead) = offset.quotientAndRemainder(dividingBy: Self.blockSize)
    var text = Bytes(repeating: 0, count: lead) + bytes
    text.withUnsafeMutableBufferPointer { text in
      guard let base = text.baseAddress else { return }
      crypto_stream_xchacha20_xor_ic(base, base, UInt64(text.count), nonce, UInt64(block), key)
    }
    return text[lead...]
  }
}

private struct OpenedSource: SharedSource {
  let sealed: any SharedSource
  let stream: KeyStream

  var size: Int { sealed.size }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    let count = try sealed.read(into: buffer, at: offset)
    stream.applied(to: UnsafeRawBufferPointer(buffer.part(0..<count)), at: offset)
      .withUnsafeBytes(buffer.copyMemory)
    return count
  }
}
