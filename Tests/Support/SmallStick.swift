import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform

/// The real disk, on which one folder is a stick with little room. It needs no mounting, so a
/// simulation can have thousands.
struct SmallStick: FileSystem {
  private static let blockBytes = 4096

  let folder: Path
  let capacity: Int

  func volume(at path: Path) throws -> Volume {
    guard holds(path) else { return try disk.volume(at: path) }
    var volume = Volume(
      kind: .other, freeBytes: capacity, totalBytes: capacity, blockBytes: Self.blockBytes)
    for file in try folder.files() {
      volume.freeBytes -= volume.roomTaken(byFileOf: try disk.status(of: file)?.size ?? 0)
    }
    volume.freeBytes = max(0, volume.freeBytes)
    return volume
  }

  func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter {
    let room = holds(path) ? try freeBytes(at: path) : .max
    return Writer(try disk.create(path, isPrivate: isPrivate), at: path, room: room)
  }

  func status(of path: Path, followingLinks: Bool) throws -> FileStatus? {
    var status = try disk.status(of: path, followingLinks: followingLinks)
    if holds(path) { status?.identity.device = .max }
    return status
  }

  func list(_ folder: Path) throws -> [Path] { try disk.list(folder) }
  func flush(_ paths: [Path]) throws { try disk.flush(paths) }
  func remove(_ path: Path) throws { try disk.remove(path) }
  func commit(_ body: () throws -> Void) throws { try body() }

  func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource {
    try disk.open(path, bypassingCache: bypassingCache)
  }

  func makeFolder(_ path: Path, isPrivate: Bool) throws {
    try disk.makeFolder(path, isPrivate: isPrivate)
  }

  func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    try disk.rename(path, to: newPath, replacing: replacing)
  }

  private func holds(_ path: Path) -> Bool {
    "\(path)/".utf8.starts(with: "\(folder)/".utf8)
  }

  private final class Writer: FileWriter {
    private let real: any FileWriter
    private let path: Path
    private var room: Int

    init(_ real: any FileWriter, at path: Path, room: Int) {
      self.real = real
      self.path = path
      self.room = room
    }

    func write(_ bytes: UnsafeRawBufferPointer) throws {
      room -= bytes.count
      guard room >= 0 else { throw SatchelError.diskFull(path.folder) }
      try real.write(bytes)
    }

    func close(flushing: Bool) throws { try real.close(flushing: flushing) }
  }
}
