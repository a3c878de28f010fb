import SatchelCore
import SatchelPlatform
import Synchronization

/// A hidden folder in which files are made whole before they are moved to their names.
///
/// Its owner holds a lock on it. So the next staging in the same place can tell one whose owner was
/// killed, or whose stick was pulled, and removes it. Threads may share one.
package final class Staging: Sendable {
  private static let namePrefix = ".satchel-staging-"

  private struct State {
    var claimed: (path: Path, lock: FolderLock)?
    var count = 0
  }

  private let parent: Path
  private let environment: Environment
  private let state = Mutex(State())

  /// Clears away what dead writers left in `parent`. Its own folder is made on first use.
  package init(in parent: Path, _ environment: Environment) {
    self.parent = parent
    self.environment = environment
    // What cannot be cleared away does no harm, and the next writer tries again.
    try? environment.files.removeDurably(environment.files.list(parent).filter(isAbandoned))
  }

  deinit { try? close() }

  /// A name in the staging folder that nothing has yet.
  package func newPath() throws -> Path {
    try state.withLock { state in
      let claimed = try state.claimed ?? claim()
      state.claimed = claimed
      state.count += 1
      // One level down, since flushing a FAT folder also writes its own entry, and with that any
      // unfinished entry that lies beside it in `parent`.
      let parts = claimed.path / "parts"
      try environment.files.makeFolders(parts, isPrivate: true)
      return parts / String(state.count)
    }
  }

  /// Writes and flushes a file, and returns where it waits.
  package func write(isPrivate: Bool = false, content: (ByteSink) throws -> Void) throws -> Path {
    let path = try newPath()
    do {
      try environment.files.write(path, isPrivate: isPrivate, flushing: true, content: content)
    } catch {
      try? environment.files.remove(path)
      throw error
    }
    return path
  }

  /// Writes and flushes a file, and then reads it back past the page cache, as every file that
  /// travels is.
  ///
  /// - Parameters:
  ///   - size: About how large it will be, for showing progress. Nil shows none.
  ///   - meanwhile: Runs while the disk is busy with the flush and the reading. It may read the file.
  package func writeAndReadBack(
    size: Int?, content: (ByteSink) throws -> Void,
    meanwhile: (WrittenFile) throws -> Void = { _ in }
  ) throws -> WrittenFile {
    let path = try newPath()
    var environment = environment
    if size == nil { environment.progress = { _ in } }
    do {
      let file = try CheckedWriter(path, shownIn: parent, expectedSize: size ?? 0, environment)
      try content { try file.write($0) }
      return try file.finish(meanwhile: meanwhile)
    } catch {
      try? environment.files.remove(path)
      throw error
    }
  }

  /// Writes a file under its name, whole or not at all.
  package func publish(
    _ path: Path, replacing: Bool = false, isPrivate: Bool = false,
    content: (ByteSink) throws -> Void
  ) throws {
    let staged = try write(isPrivate: isPrivate, content: content)
    if replacing {
      try environment.files.replaceDurably(path, with: staged)
    } else {
      try environment.files.moveDurably([(staged, path)], replacing: false)
    }
  }

  /// Removes the staging folder with whatever still waits in it. The disk can then be unplugged.
  package func close() throws {
    try state.withLock { state in
      guard let path = state.claimed?.path else { return }
      // FAT frees a folder's cluster only once it is closed, which must come before the flush.
      state.claimed = nil
      try environment.files.removeDurably([path])
    }
  }

  private func claim() throws -> (path: Path, lock: FolderLock) {
    let files = environment.files
    guard files.isFolder(parent) else {
      throw SatchelError.absent(parent, whenTryingTo: .writeTo)
    }
    while true {
      let path = parent / "\(Self.namePrefix)\(Hex.encode(environment.random(6))).tmp"
      try files.makeFolders(path, isPrivate: true)
      // Until it is locked, another writer can take it for abandoned.
      if let lock = try FolderLock(path), files.exists(path) { return (path, lock) }
    }
  }

  private func isAbandoned(_ path: Path) -> Bool {
    guard path.name.hasPrefix(".satchel-"), path.fileExtension == "tmp",
      let status = try? environment.files.status(of: path, followingLinks: false)
    else { return false }
    // A lock on a network's folder is not seen by other machines.
    guard path.name.hasPrefix(Self.namePrefix), status.kind == .folder,
      (try? environment.files.volume(at: parent))?.kind != .network
    else { return status.modified < environment.now().adding(days: -1) }
    return (try? FolderLock(path)) != nil
  }
}

extension Environment {
  /// Runs `body` with a staging folder in `parent`, and closes that.
  package func staging<Value>(in parent: Path, _ body: (Staging) throws -> Value) throws -> Value {
    let staging = Staging(in: parent, self)
    let value = try body(staging)
    try staging.close()
    return value
  }

  /// Writes one file that appears whole or not at all.
  package func writeWhole(
    _ path: Path, replacing: Bool = false, isPrivate: Bool = false,
    content: (ByteSink) throws -> Void
  ) throws {
    try staging(in: path.folder) {
      try $0.publish(path, replacing: replacing, isPrivate: isPrivate, content: content)
    }
  }

  package func writeWhole(
    _ bytes: Bytes, to path: Path, replacing: Bool = false, isPrivate: Bool = false
  ) throws {
    try writeWhole(path, replacing: replacing, isPrivate: isPrivate) {
      try bytes.withUnsafeBytes($0)
    }
  }
}
