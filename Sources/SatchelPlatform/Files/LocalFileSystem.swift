internal import CLinux
import Glibc
import SatchelCore

/// The machine's own disks. It asks nothing of them that FAT and exFAT cannot do.
package struct LocalFileSystem: FileSystem {
  /// How a file system says that it lacks a feature.
  private static let unsupported = [EINVAL, ENOSYS, EOPNOTSUPP]

  /// The numbers by which statfs(2) names file systems.
  private static let kindsByMagic: [UInt32: Volume.Kind] = [
    0x4d44: .fat,  // FAT
    0x2011_bab0: .fat,  // exFAT
    0x6969: .network,  // NFS
    0x517b: .network,  // SMB
    0xff53_4d42: .network,  // CIFS
    0xfe53_4d42: .network,  // SMB2
    0x0102_1997: .network,  // 9P
    0x00c3_6400: .network,  // Ceph
    0x6b41_4653: .network,  // AFS
    0x6573_5546: .fuse,
  ]

  package init() {}

  package func status(of path: Path, followingLinks: Bool) throws -> FileStatus? {
    var raw = stat()
    let result = try systemCall(.lookAt, path, tolerating: [ENOENT, ENOTDIR]) {
      followingLinks ? stat(path.cString, &raw) : lstat(path.cString, &raw)
    }
    guard result == 0 else { return nil }
    let kinds: [mode_t: FileStatus.Kind] = [S_IFREG: .file, S_IFDIR: .folder, S_IFLNK: .link]
    let seconds = max(0, min(raw.st_mtim.tv_sec, 1 << 40))
    return FileStatus(
      kind: kinds[raw.st_mode & S_IFMT] ?? .other, size: raw.st_size,
      modified: Timestamp(milliseconds: seconds * 1000 + raw.st_mtim.tv_nsec / 1_000_000),
      identity: FileStatus.Identity(device: UInt64(raw.st_dev), inode: UInt64(raw.st_ino)))
  }

  package func list(_ folder: Path) throws -> [Path] {
    guard let stream = opendir(folder.cString) else {
      throw SystemFailure(number: errno).error(.list, folder)
    }
    defer { closedir(stream) }
    var paths: [Path] = []
    let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    while true {
      errno = 0
      guard let entry = readdir(stream) else { break }
      let name = Bytes(
        cString: (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self))
      if name != [.dot], name != [.dot, .dot] { paths.append(folder.appending(name)) }
    }
    guard errno == 0 else { throw SystemFailure(number: errno).error(.list, folder) }
    return paths.sorted()
  }

  package func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource {
    guard !DatabaseFileGuard.protects(path) else {
      throw SatchelError.invalid(
        tr("\(path) is the store's own database."), hint: tr("Name another file."))
    }
    return try LocalFileReader(path, bypassingCache: bypassingCache)
  }

  package func volume(at path: Path) throws -> Volume {
    var raw = statfs()
    try systemCall(.measure, path) { statfs(path.cString, &raw) }
    let blockBytes = min(max(raw.f_frsize, 512), 1 << 25)
    func bytes(_ blocks: UInt) -> Int {
      // Some FUSE drivers report no size at all.
      raw.f_blocks == 0 ? 1 << 60 : Int(min(Double(blocks) * Double(raw.f_frsize), 1e18))
    }
    return Volume(
      kind: Self.kindsByMagic[UInt32(truncatingIfNeeded: raw.f_type)] ?? .other,
      freeBytes: bytes(raw.f_bavail), totalBytes: bytes(raw.f_blocks), blockBytes: blockBytes)
  }

  package func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter {
    Writer(
      try Descriptor(path, flags: O_WRONLY | O_CREAT | O_EXCL, mode: isPrivate ? 0o600 : 0o666))
  }

  package func makeFolder(_ path: Path, isPrivate: Bool) throws {
    let result = try systemCall(.makeFolder, path, tolerating: [EEXIST]) {
      mkdir(path.cString, isPrivate ? 0o700 : 0o777)
    }
    guard result != 0 else { return }
    guard isFolder(path) else { throw SystemFailure(number: EEXIST).error(.makeFolder, path) }
    if isPrivate { chmod(path.cString, 0o700) }
  }

  package func flush(_ paths: [Path]) throws {
    // One flush of the whole file system beats many small ones. A FUSE driver would not see it.
    if paths.count > 8, try volume(at: paths[0]).kind != .fuse {
      let file = try Descriptor(paths[0], flags: O_RDONLY)
      try systemCall(.flush, paths[0].folder) { syncfs(file.number) }
      // On FAT that leaves the last writes in the stick's own cache.
      return try Self.flush(file)
    }
    for path in paths { try Self.flush(Descriptor(path, flags: O_RDONLY)) }
  }

  package func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    if !replacing {
      let result = try systemCall(.write, newPath, tolerating: Self.unsupported) {
        renameat2(AT_FDCWD, path.cString, AT_FDCWD, newPath.cString, SATCHEL_RENAME_NOREPLACE)
      }
      if result == 0 { return }
      if exists(newPath) { throw SystemFailure(number: EEXIST).error(.write, newPath) }
    }
    try systemCall(.write, newPath) { Glibc.rename(path.cString, newPath.cString) }
  }

  package func remove(_ path: Path) throws {
    try systemCall(.remove, path, tolerating: [ENOENT]) { Glibc.remove(path.cString) }
  }

  package func commit(_ body: () throws -> Void) throws { try body() }

  private static func flush(_ file: Descriptor) throws {
    try systemCall(.flush, file.path, tolerating: unsupported) { fsync(file.number) }
  }

  private final class Writer: FileWriter {
    private var file: Descriptor?
    private var written = 0
    private var started = 0

    init(_ file: Descriptor) { self.file = file }

    func write(_ bytes: UnsafeRawBufferPointer) throws {
      guard let file, let base = bytes.baseAddress else { return }
      var done = 0
      while done < bytes.count {
        let count = try systemCall(.write, file.path) {
          Glibc.write(file.number, base + done, bytes.count - done)
        }
        guard count > 0 else { throw SystemFailure(number: ENOSPC).error(.write, file.path) }
        done += count
      }
      written += done
      if written - started >= 8 << 20 { startWriteback(upTo: written & ~0xfffff) }
    }

    func close(flushing: Bool) throws {
      defer { file = nil }
      guard flushing, let file else { return startWriteback(upTo: written) }
      try LocalFileSystem.flush(file)
    }

    /// Lets the disk work while the rest is being made. Only a flush promises anything.
    private func startWriteback(upTo end: Int) {
      guard let file, end - started >= 1 << 16 else { return }
      sync_file_range(file.number, started, end - started, SATCHEL_SYNC_FILE_RANGE_WRITE)
      started = end
    }
  }
}
