import SatchelCore

/// An open file, closed exactly once.
package final class Descriptor: Sendable {
  package enum Purpose: Equatable {
    case reading, folder
    /// Makes a private file if there is none.
    case updating
    /// Fails if the file exists.
    case creating(isPrivate: Bool)
  }

  package let number: Int32
  let path: Path

  package init(_ path: Path, for purpose: Purpose) throws {
    self.path = path
    let action: FileAction = [.reading, .folder].contains(purpose) ? .open : .create
    number = try explaining(action, path) { try System.open(path, for: purpose) }
  }

  /// An empty file that is in memory, and has no name on any disk.
  package init(inMemory name: String) throws {
    path = Path(name)
    number = try explaining(.create, path) { try System.openInMemory(named: name) }
  }

  deinit { System.close(number) }

  package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws {
    var done = 0
    while done < bytes.count {
      let rest = bytes.part(done..<bytes.count)
      let count = try explaining(.write, path) {
        try System.write(rest, to: number, at: offset + done)
      }
      guard count > 0 else { throw Errno.noSpace.error(.write, path) }
      done += count
    }
  }

  package func contents(limit: Limit) throws -> Bytes {
    let reader = try LocalFileReader(self, bypassingCache: false)
    try limit.check(reader.size)
    return try reader.allBytes()
  }

  func flush() throws {
    try explaining(.flush, path) {
      do { try System.flush(number) } catch let failure as Errno where failure.isUnsupported {}
    }
  }
}
