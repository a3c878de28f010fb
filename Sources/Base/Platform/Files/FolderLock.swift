import SatchelCore

/// A lock on a folder itself, for as long as this lives. The system lets go if its holder dies.
package final class FolderLock: Sendable {
  private let folder: Descriptor

  /// Nil if somebody else holds it, or the folder has gone. A file system that has no locks on
  /// folders grants them all.
  package init?(_ path: Path) throws {
    do {
      folder = try Descriptor(path, for: .folder)
    } catch let error as SatchelError where error.code == .notFound {
      return nil
    }
    do { try System.lock(folder.number) } catch {
      if error == .wouldBlock { return nil }
    }
  }

  // A child process that is just starting may share the descriptor, and must not keep the lock.
  deinit { System.unlock(folder.number) }
}
