import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Kept, since the kernel must clear and pin each fresh page.
private let largeBuffers = BufferPool(capacity: 1 << 20)

extension Environment {
  /// The hash of what the disk itself holds.
  package func readBack(_ path: Path) throws -> Digest {
    let hasher = SHA256()
    try readBack(path, to: hasher.add)
    return hasher.finish()
  }

  /// Reads a file past the page cache.
  ///
  /// - Parameter range: It starts on a page. It may reach past the end of the file.
  func readBack(_ path: Path, range: Range<Int> = 0..<Int.max, to sink: ByteSink) throws {
    let file = try files.open(path, bypassingCache: true)
    // Reads that pass the cache must be of whole pages.
    let pageBytes = 4096
    let range = range.clamped(to: 0..<file.size)
    let step = min(largeBuffers.capacity, (range.count / pageBytes + 1) * pageBytes)
    let pool = step == largeBuffers.capacity ? largeBuffers : BufferPool(capacity: step)
    var offsets = stride(from: range.lowerBound, to: range.upperBound, by: step).makeIterator()
    var done = 0
    // Nothing reads ahead past the cache, so several reads are kept waiting at the disk.
    try workInOrder(ahead: 8, threads: 6) {
      offsets.next()
    } work: { offset in
      let buffer = pool.take()
      buffer.count = min(try file.read(into: buffer.space, at: offset), range.upperBound - offset)
      return buffer
    } consume: { (buffer: Buffer) in
      try sink(buffer.filled)
      done += buffer.count
      pool.give(buffer)
      try report(ProgressEvent(tr("Reading back"), done: done, of: file.size))
    }
  }
}
