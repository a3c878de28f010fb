import SatchelCore
import SatchelPlatform

/// Writes age files, sealing chunks on all cores.
package enum AgeWriter {
  private static let chunksInSegment = 16
  /// One for all files, since a backup writes thousands that each fill a single segment.
  private static let pool = BufferPool(capacity: chunksInSegment * ChunkCipher.sealedSize)

  /// The size of a file for some X25519 recipients.
  package static func fileSize(forPlaintextOf size: Int, recipients: Int = 1, note: AgeNote? = nil)
    -> Int
  {
    let headerSize = 70 + 98 * recipients + (note?.stanza.utf8.count ?? 0)
    return headerSize + ChunkCipher.nonceSize + size + chunkCount(size) * ChunkCipher.tagSize
  }

  /// - Parameter fill: Supplies the next stretch of the `size` bytes of plaintext. It must fill
  ///   all that it is given.
  package static func encrypt(
    size: Int, for lock: AgeLock, note: AgeNote? = nil, random: RandomSource,
    fill: (UnsafeMutableRawBufferPointer) throws -> Void, to sink: ByteSink
  ) throws {
    let fileKey = random(16)
    let nonce = random(ChunkCipher.nonceSize)
    let header = try AgeHeader.text(wrapping: fileKey, for: lock, note: note, random: random)
    try (header + nonce).withUnsafeBytes(sink)
    let cipher = ChunkCipher(fileKey: fileKey, nonce: nonce)
    let chunks = chunkCount(size)

    var segments = stride(from: 0, to: chunks, by: chunksInSegment).makeIterator()
    try workInOrder(
      next: { () -> (first: Int, plain: Buffer)? in
        guard let first = segments.next() else { return nil }
        let plain = pool.take()
        plain.count = min(
          size - first * ChunkCipher.plainSize, chunksInSegment * ChunkCipher.plainSize)
        try fill(plain.space.part(0..<plain.count))
        return (first, plain)
      },
      work: { first, plain in
        let sealed = pool.take()
        sealed.count = 0
        for index in first..<min(first + chunksInSegment, chunks) {
          let start = (index - first) * ChunkCipher.plainSize
          let chunk = plain.filled.part(start..<min(start + ChunkCipher.plainSize, plain.count))
          cipher.seal(
            chunk, index: index, isFinal: index == chunks - 1,
            into: sealed.space.part(sealed.count..<sealed.capacity))
          sealed.count += chunk.count + ChunkCipher.tagSize
        }
        pool.give(plain)
        return sealed
      },
      consume: { (sealed: Buffer) in
        try sink(sealed.filled)
        pool.give(sealed)
      })
  }

  /// - Parameter observe: Is shown the plaintext as it is read.
  package static func encrypt(
    _ source: some ByteSource, for lock: AgeLock, random: RandomSource,
    observe: (UnsafeRawBufferPointer) -> Void = { _ in }, to sink: ByteSink
  ) throws {
    var offset = 0
    try encrypt(
      size: source.size, for: lock, random: random,
      fill: { buffer in
        guard try source.read(into: buffer, at: offset) == buffer.count else {
          throw SatchelError(
            .photoUnreadable, tr("The file shrank while it was being read."),
            hint: tr("Try again."))
        }
        offset += buffer.count
        observe(UnsafeRawBufferPointer(buffer))
      }, to: sink)
  }

  private static func chunkCount(_ size: Int) -> Int {
    max(1, size.dividedRoundingUp(by: ChunkCipher.plainSize))
  }
}
