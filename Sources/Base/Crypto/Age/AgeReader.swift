import SatchelCore

/// An age file whose header has been opened. Each thread reads it through its own `Plaintext`.
package struct AgeReader: Sendable {
  private let file: any SharedSource
  private let cipher: ChunkCipher
  private let payloadStart: Int

  package init(_ file: any SharedSource, keys: [AgeKey]) throws {
    let start = try file.bytes(at: 0, count: Limit.ageHeaderBytes.maximum + 1)
    let header = try AgeHeader(parsing: start)
    let nonce = try file.bytes(at: header.size, count: ChunkCipher.nonceSize)
    guard nonce.count == ChunkCipher.nonceSize else { throw AgeFailure.malformedHeader }
    self.file = file
    cipher = ChunkCipher(fileKey: try header.fileKey(using: keys), nonce: nonce)
    payloadStart = header.size + nonce.count
  }

  package static func recognises(_ file: some ByteSource) throws -> Bool {
    try file.bytes(at: 0, count: AgeHeader.firstLine.count) == AgeHeader.firstLine
  }

  package func plaintext() -> Plaintext { Plaintext(self) }

  /// The decrypted content. No byte leaves a chunk unchecked, and a damaged chunk fails only the
  /// reads that touch it.
  package final class Plaintext: ByteSource {
    private let reader: AgeReader
    private let sealed = Buffer(capacity: ChunkCipher.sealedSize)
    private let plain = Buffer(capacity: ChunkCipher.plainSize)
    private var loaded: (index: Int, isFinal: Bool)?
    private let lastIndex: Int
    package let size: Int

    fileprivate init(_ reader: AgeReader) {
      self.reader = reader
      let payloadSize = reader.file.size - reader.payloadStart
      lastIndex = max(0, payloadSize - 1) / ChunkCipher.sealedSize
      let lastSize = payloadSize - lastIndex * ChunkCipher.sealedSize
      size = lastIndex * ChunkCipher.plainSize + max(0, lastSize - ChunkCipher.tagSize)
    }

    package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
      var done = 0
      while done < buffer.count, offset + done < size {
        let (index, start) = (offset + done).quotientAndRemainder(dividingBy: ChunkCipher.plainSize)
        if try load(index), index != lastIndex { throw AgeFailure.payloadDamaged }
        let count = min(buffer.count - done, plain.count - start)
        buffer.part(done..<done + count).copyMemory(from: plain.filled.part(start..<start + count))
        done += count
      }
      return done
    }

    package func prefetch(_ range: Range<Int>) {
      let end = range.upperBound.dividedRoundingUp(by: ChunkCipher.plainSize)
      reader.file.prefetch(
        position(of: range.lowerBound / ChunkCipher.plainSize)..<position(of: end))
    }

    /// Hands over everything from `offset`, and fails unless the file then ends as it should.
    package func readToEnd(from offset: Int = 0, _ sink: ByteSink) throws {
      for index in min(offset / ChunkCipher.plainSize, lastIndex)...lastIndex {
        let isFinal = try load(index)
        let start = min(plain.count, max(0, offset - index * ChunkCipher.plainSize))
        try sink(plain.filled.part(start..<plain.count))
        guard isFinal == (index == lastIndex) else { throw AgeFailure.payloadDamaged }
      }
    }

    private func position(of index: Int) -> Int {
      reader.payloadStart + index * ChunkCipher.sealedSize
    }

    /// Returns whether the chunk was sealed as the final one.
    private func load(_ index: Int) throws -> Bool {
      if let loaded, loaded.index == index { return loaded.isFinal }
      loaded = nil
      sealed.count = try reader.file.read(into: sealed.space, at: position(of: index))
      plain.count = max(0, sealed.count - ChunkCipher.tagSize)
      // Only the sole chunk may be empty, and only the last may be short.
      let isShort = sealed.count < ChunkCipher.sealedSize
      guard plain.count > 0 || index == 0,
        !isShort || position(of: index) + sealed.count == reader.file.size
      else { throw AgeFailure.payloadDamaged }
      for isFinal in isShort ? [true] : [false, true]
      where reader.cipher.open(sealed.filled, index: index, isFinal: isFinal, into: plain.space) {
        loaded = (index, isFinal)
        return isFinal
      }
      throw AgeFailure.payloadDamaged
    }
  }
}
