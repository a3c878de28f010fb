import SatchelCore
import SatchelDepot
import SatchelPlatform

/// A disk on which every path is the same file. Writing to it is a bug.
struct OneFile: FileSystem {
  let content: Bytes

  func status(of path: Path, followingLinks: Bool) -> FileStatus? { nil }
  func list(_ folder: Path) -> [Path] { [] }
  func open(_ path: Path, bypassingCache: Bool) -> any SharedSource { MemorySource(content) }
  func volume(at path: Path) -> Volume {
    Volume(kind: .other, freeBytes: 0, totalBytes: 0, blockBytes: 512)
  }
  func create(_ path: Path, isPrivate: Bool) -> any FileWriter { preconditionFailure() }
  func makeFolder(_ path: Path, isPrivate: Bool) { preconditionFailure() }
  func flush(_ paths: [Path]) { preconditionFailure() }
  func rename(_ path: Path, to newPath: Path, replacing: Bool) { preconditionFailure() }
  func remove(_ path: Path) { preconditionFailure() }
  func commit(_ body: () throws -> Void) { preconditionFailure() }
}
