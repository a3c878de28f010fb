import SatchelCore
import SatchelCrypto
import SatchelPlatform

extension Environment {
  /// The hash of what the disk itself holds.
  package func readBack(_ path: Path) throws -> Digest {
    let file = try files.open(path, bypassingCache: true)
    // Reads that pass the cache must be of whole pages.
    let pageBytes = 4096
    let step = min(2 << 20, (file.size / pageBytes + 1) * pageBytes)
    let pool = BufferPool(capacity: step)
    let hasher = SHA256()
    var offsets = stride(from: 0, to: file.size, by: step).makeIterator()
    var done = 0
    // Nothing reads ahead past the cache, so several reads are kept waiting at the disk.
    try workInOrder(ahead: 8, threads: 6) {
      offsets.next()
    } work: { offset in
      let buffer = pool.take()
      buffer.count = try file.read(into: buffer.space, at: offset)
      return buffer
    } consume: { (buffer: Buffer) in
      hasher.add(buffer.filled)
      done += buffer.count
      pool.give(buffer)
      try report(ProgressEvent("Reading back", done: done, of: file.size))
    }
    return hasher.finish()
  }
}
