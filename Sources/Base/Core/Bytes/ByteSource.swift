package typealias Bytes = [UInt8]

/// Bytes that can be read at any offset: a file, a buffer, or the plaintext of another source.
package protocol ByteSource {
  var size: Int { get }
  /// Fills `buffer` from `offset`, and returns fewer bytes only at the end.
  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int
  /// A hint that `range` is about to be read.
  func prefetch(_ range: Range<Int>)
}

/// A source that several threads may read at once.
package typealias SharedSource = ByteSource & Sendable

/// Takes a stream piece by piece. A piece is valid only during the call.
package typealias ByteSink = (UnsafeRawBufferPointer) throws -> Void

/// Small enough to stay in the processor's cache between reading, hashing and writing.
private let streamBuffers = BufferPool(capacity: 1 << 18)

extension ByteSource {
  package func prefetch(_ range: Range<Int>) {}

  /// Up to `count` bytes from `offset`.
  package func bytes(at offset: Int, count: Int) throws -> Bytes {
    let count = max(0, min(count, size - offset))
    return try Bytes(unsafeUninitializedCapacity: count) { buffer, filled in
      filled = try read(into: UnsafeMutableRawBufferPointer(buffer).part(0..<count), at: offset)
    }
  }

  package func allBytes() throws -> Bytes { try bytes(at: 0, count: size) }

  /// Hands `range` (by default everything) to `sink`, and returns how much of it there was.
  @discardableResult
  package func stream(_ range: Range<Int>? = nil, to sink: ByteSink) throws -> Int {
    let range = range ?? 0..<size
    let buffer = streamBuffers.take()
    defer { streamBuffers.give(buffer) }
    var offset = range.lowerBound
    while offset < range.upperBound {
      let wanted = min(buffer.capacity, range.upperBound - offset)
      let count = try read(into: buffer.space.part(0..<wanted), at: offset)
      if count > 0 { try sink(UnsafeRawBufferPointer(buffer.space.part(0..<count))) }
      offset += count
      if count < wanted { break }
    }

    return offset - range.lowerBound
  }
}

package struct MemorySource: SharedSource {
  private let content: Bytes

  package init(_ content: Bytes) { self.content = content }

  package var size: Int { content.count }

  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) -> Int {
    let count = min(buffer.count, size - offset)
    guard count > 0 else { return 0 }
    content.withUnsafeBytes { buffer.copyMemory(from: $0.part(offset..<offset + count)) }
    return count
  }
}

/// A stretch of another source.
package struct SourceSlice: ByteSource {
  private let whole: any ByteSource
  private let range: Range<Int>

  package init(of whole: any ByteSource, _ range: Range<Int>) {
    self.whole = whole
    self.range = range
  }

  package var size: Int { range.count }

  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    let count = max(0, min(buffer.count, size - offset))
    return try whole.read(into: buffer.part(0..<count), at: range.lowerBound + offset)
  }
}

/// Several sources, one after another.
package struct JoinedSource: ByteSource {
  private let parts: [any ByteSource]

  package init(_ parts: [any ByteSource]) { self.parts = parts }

  package var size: Int { parts.reduce(0) { $0 + $1.size } }

  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    var done = 0
    var start = 0
    for part in parts {
      if (start..<start + part.size).contains(offset + done) {
        done += try part.read(into: buffer.part(done..<buffer.count), at: offset + done - start)
      }
      start += part.size
    }
    return done
  }
}
