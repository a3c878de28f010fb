import Synchronization

/// Keeps `LocalFileSystem` from opening a database's files, for as long as this lives.
///
/// Closing any descriptor of a file drops all this process's POSIX locks on it. Another process
/// would then remove the WAL that is being written, so nothing but SQLite may open these files.
package final class DatabaseFileGuard {
  private struct Entry: Equatable {
    let folder: FileStatus.Identity?
    let name: String
  }

  private static let entries = Mutex<[Entry]>([])
  private let entry: Entry

  package init(_ database: Path) throws {
    let folder = try LocalFileSystem().status(of: database.folder)?.identity
    entry = Entry(folder: folder, name: database.name)
    Self.entries.withLock { $0.append(entry) }
  }

  deinit {
    Self.entries.withLock { [entry] entries in
      if let index = entries.firstIndex(of: entry) { entries.remove(at: index) }
    }
  }

  static func protects(_ path: Path) -> Bool {
    guard path.name.contains(".sqlite"),
      let folder = try? LocalFileSystem().status(of: path.folder)?.identity
    else { return false }
    return entries.withLock { $0.contains { $0.folder == folder && path.name.hasPrefix($0.name) } }
  }
}
