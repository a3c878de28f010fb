import SatchelCore

/// Every step that touches a disk is one call here, so that a test can fail any of them.
package protocol FileSystem: Sendable {
  /// Nil if nothing is there.
  func status(of path: Path, followingLinks: Bool) throws -> FileStatus?
  /// Sorted by name.
  func list(_ folder: Path) throws -> [Path]
  /// Opens a regular file. The page cache would hide a failing stick from a read-back.
  func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource
  func volume(at path: Path) throws -> Volume

  /// Fails if the file exists.
  func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter
  /// Does nothing if the folder exists.
  func makeFolder(_ path: Path, isPrivate: Bool) throws
  /// Makes files' content, or folders' entries, durable, in this order. All are on one file system.
  func flush(_ paths: [Path]) throws
  func rename(_ path: Path, to newPath: Path, replacing: Bool) throws
  /// Removes a file or an empty folder. Does nothing if it is not there.
  func remove(_ path: Path) throws
  /// Runs a database's commit, which writes and flushes by itself.
  func commit(_ body: () throws -> Void) throws
}

package protocol FileWriter: AnyObject {
  func write(_ bytes: UnsafeRawBufferPointer) throws
  func close(flushing: Bool) throws
}

extension FileSystem {
  package func status(of path: Path) throws -> FileStatus? {
    try status(of: path, followingLinks: true)
  }

  package func open(_ path: Path) throws -> any SharedSource {
    try open(path, bypassingCache: false)
  }

  package func exists(_ path: Path) -> Bool {
    (try? status(of: path, followingLinks: false)) != nil
  }

  package func isFolder(_ path: Path) -> Bool { (try? status(of: path))?.kind == .folder }

  package func read(_ path: Path, limit: Limit = .inputBytes) throws -> Bytes {
    let file = try open(path)
    try locatingErrors(in: "\(path)") { try limit.check(file.size) }
    return try file.allBytes()
  }

  package func freeBytes(at path: Path) throws -> Int { try volume(at: path).freeBytes }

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

  /// Removes a folder with all that is in it. It follows no link.
  package func removeTree(_ path: Path) throws {
    if try status(of: path, followingLinks: false)?.kind == .folder {
      do { for child in try list(path) { try removeTree(child) } } catch  where !exists(path) {
        // Another writer has cleared it away meanwhile.
      }
    }
    try remove(path)
  }
}
