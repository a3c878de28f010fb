import SatchelCore
import SatchelCrypto

package struct WrittenFile: Sendable {
  package let path: Path
  package let sha256: Digest
  package let size: Int
}

extension Environment {
  /// Writes a file once, as every file on a medium is: temporary name, flush, read back past the
  /// page cache, rename, flush the folder.
  ///
  /// - Parameters:
  ///   - size: About how large it will be, for showing progress.
  ///   - destination: Names the file, once it is known to read back whole.
  package func publish(
    via temporary: Path, size: Int, content: (ByteSink) throws -> Void,
    destination: (WrittenFile) throws -> Path
  ) throws -> WrittenFile {
    defer { try? files.remove(temporary) }
    let (hasher, writer) = (SHA256(), try files.create(temporary, isPrivate: false))
    var written = 0
    do {
      try content {
        hasher.add($0)
        try writer.write($0)
        written += $0.count
        try report(ProgressEvent("Writing", done: written, of: size))
      }
    } catch {
      try? writer.close(flushing: false)
      throw error
    }
    try writer.close(flushing: true)
    let file = WrittenFile(path: temporary, sha256: hasher.finish(), size: written)
    guard try readBack(temporary) == file.sha256 else {
      throw SatchelError(
        .fileDamaged,
        "A file in \(temporary.folder) did not read back as written, so it was not saved. No work is lost.",
        hint: "This stick may be failing. Try another one.")
    }
    let path = try destination(file)
    try files.rename(temporary, to: path, replacing: false)
    try files.flush([path.folder])
    return WrittenFile(path: path, sha256: file.sha256, size: written)
  }

  /// The hash of what the disk itself holds.
  package func readBack(_ path: Path) throws -> Digest {
    let file = try files.open(path, bypassingCache: true)
    let step = min(2 << 20, (file.size / 4096 + 1) * 4096)
    let (pool, hasher) = (BufferPool(capacity: step), SHA256())
    var (offsets, done) = (stride(from: 0, to: file.size, by: step).makeIterator(), 0)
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

  /// Writes a file that appears whole or not at all.
  package func writeWhole(
    _ path: Path, replacing: Bool = false, isPrivate: Bool = false,
    content: (ByteSink) throws -> Void
  ) throws {
    let temporary = temporaryPath(beside: path)
    defer { try? files.remove(temporary) }
    try files.write(temporary, isPrivate: isPrivate, flushing: true, content: content)
    try files.rename(temporary, to: path, replacing: replacing)
    try files.flush([path.folder])
  }

  package func writeWhole(
    _ bytes: Bytes, to path: Path, replacing: Bool = false, isPrivate: Bool = false
  ) throws {
    try writeWhole(path, replacing: replacing, isPrivate: isPrivate) {
      try bytes.withUnsafeBytes($0)
    }
  }

  package func temporaryPath(beside path: Path) -> Path {
    path.folder / ".satchel-\(Hex.encode(random(8))).tmp"
  }
}

extension FileSystem {
  /// Creates a file, fills it and closes it.
  @discardableResult
  package func write<Value>(
    _ path: Path, isPrivate: Bool = false, flushing: Bool = false,
    content: (ByteSink) throws -> Value
  ) throws -> Value {
    let writer = try create(path, isPrivate: isPrivate)
    let value = try content(writer.write)
    try writer.close(flushing: flushing)
    return value
  }
}
