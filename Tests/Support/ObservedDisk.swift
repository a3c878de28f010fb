import SatchelCore
import SatchelPlatform

/// The real disk, with hooks by which a test can count, hold up or spoil what is read.
struct ObservedDisk: FileSystem {
  /// Folders that each count as a disk of their own.
  var sticks: [Path] = []
  var onStatus: @Sendable (Path) -> Void = { _ in }
  /// Is called after each read, with what was read.
  var onRead: @Sendable (Path, _ offset: Int, UnsafeMutableRawBufferPointer) -> Void = { _, _, _ in
  }

  func status(of path: Path, followingLinks: Bool) throws -> FileStatus? {
    onStatus(path)
    var status = try disk.status(of: path, followingLinks: followingLinks)
    if let index = sticks.firstIndex(where: { "\(path)/".hasPrefix("\($0)/") }) {
      status?.identity.device = .max - UInt64(index)
    }
    return status
  }

  func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource {
    Reader(owner: self, path: path, file: try disk.open(path, bypassingCache: bypassingCache))
  }

  func list(_ folder: Path) throws -> [Path] { try disk.list(folder) }
  func volume(at path: Path) throws -> Volume { try disk.volume(at: path) }
  func flush(_ paths: [Path]) throws { try disk.flush(paths) }
  func remove(_ path: Path) throws { try disk.remove(path) }
  func commit(_ body: () throws -> Void) throws { try body() }

  func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter {
    try disk.create(path, isPrivate: isPrivate)
  }

  func makeFolder(_ path: Path, isPrivate: Bool) throws {
    try disk.makeFolder(path, isPrivate: isPrivate)
  }

  func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    try disk.rename(path, to: newPath, replacing: replacing)
  }

  private struct Reader: SharedSource {
    let owner: ObservedDisk
    let path: Path
    let file: any SharedSource

    var size: Int { file.size }

    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
      let count = try file.read(into: buffer, at: offset)
      owner.onRead(path, offset, buffer.part(0..<count))
      return count
    }
  }
}
