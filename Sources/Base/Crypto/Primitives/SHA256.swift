internal import CNettle
import SatchelCore

/// SHA-256 from nettle, which uses the processor's SHA instructions.
package final class SHA256 {
  private let context = UnsafeMutablePointer<sha256_ctx>.allocate(capacity: 1)

  package init() { nettle_sha256_init(context) }

  deinit { context.deallocate() }

  package func add(_ bytes: UnsafeRawBufferPointer) {
    guard let base = bytes.baseAddress else { return }
    nettle_sha256_update(context, bytes.count, base.assumingMemoryBound(to: UInt8.self))
  }

  package func finish() -> Digest {
    Digest {
      nettle_sha256_digest(context, $0.count, $0.baseAddress?.assumingMemoryBound(to: UInt8.self))
    }
  }
}

extension Digest {
  package init(of bytes: Bytes) { self = bytes.withUnsafeBytes(Self.init(ofBuffer:)) }

  init(ofBuffer bytes: UnsafeRawBufferPointer) {
    var context = sha256_ctx()
    nettle_sha256_init(&context)
    if let base = bytes.baseAddress {
      nettle_sha256_update(&context, bytes.count, base.assumingMemoryBound(to: UInt8.self))
    }
    self.init {
      nettle_sha256_digest(&context, $0.count, $0.baseAddress?.assumingMemoryBound(to: UInt8.self))
    }
  }

  /// Hashes a source, handing each piece on to `sink` as well.
  package init(reading source: some ByteSource, copyingTo sink: ByteSink = { _ in }) throws {
    let hasher = SHA256()
    try source.stream {
      hasher.add($0)
      try sink($0)
    }
    self = hasher.finish()
  }
}
