import SatchelCore

/// The machine's own disks. It asks nothing of them that FAT and exFAT cannot do.
package struct LocalFileSystem: FileSystem {
  /// Past this many files, one flush of the whole file system is quicker than one of each.
  private static let mostSingleFlushes = 8

  package init() {}

  package func status(of path: Path, followingLinks: Bool) throws -> FileStatus? {
    do { return try System.status(of: path, followingLinks: followingLinks) } catch {
      guard [.noSuchFile, .notFolder].contains(error) else { throw error.error(.lookAt, path) }
      return nil
    }
  }

  package func list(_ folder: Path) throws -> [Path] {
    let names = try explaining(.list, folder) { try System.names(in: folder) }
    return names.filter { $0 != [.dot] && $0 != [.dot, .dot] }.map(folder.appending).sorted()
  }

  package func open(_ path: Path, bypassingCache: Bool) throws -> any SharedSource {
    guard !DatabaseFileGuard.protects(path) else {
      throw SatchelError.invalid(
        tr("\(path) is the store's own database."), hint: tr("Name another file."))
    }
    return try LocalFileReader(Descriptor(path, for: .reading), bypassingCache: bypassingCache)
  }

  package func volume(at path: Path) throws -> Volume {
    try explaining(.measure, path) { try System.volume(at: path) }
  }

  package func create(_ path: Path, isPrivate: Bool) throws -> any FileWriter {
    Writer(try Descriptor(path, for: .creating(isPrivate: isPrivate)))
  }

  package func makeFolder(_ path: Path, isPrivate: Bool) throws {
    do { try System.makeFolder(path, isPrivate: isPrivate) } catch {
      guard error == .exists, isFolder(path) else { throw error.error(.makeFolder, path) }
      if isPrivate { System.makePrivate(folder: path) }
    }
  }

  package func flush(_ paths: [Path]) throws {
    // A FUSE driver would not see a flush of the whole file system.
    if paths.count > Self.mostSingleFlushes, try volume(at: paths[0]).kind != .fuse {
      let file = try Descriptor(paths[0], for: .reading)
      try explaining(.flush, paths[0].folder) { try System.flushFileSystem(of: file.number) }
      // On FAT that leaves the last writes in the stick's own cache.
      return try file.flush()
    }
    for path in paths { try Descriptor(path, for: .reading).flush() }
  }

  package func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    try explaining(.write, newPath) {
      do {
        try System.rename(path, to: newPath, replacing: replacing)
      } catch let failure as Errno where failure.isUnsupported && !replacing {
        if exists(newPath) { throw Errno.exists }
        try System.rename(path, to: newPath, replacing: true)
      }
    }
  }

  package func remove(_ path: Path) throws {
    do { try System.remove(path) } catch {
      guard error == .noSuchFile else { throw error.error(.remove, path) }
    }
  }

  package func commit(_ body: () throws -> Void) throws { try body() }

  private final class Writer: FileWriter {
    private var file: Descriptor?
    private var written = 0
    private var started = 0

    init(_ file: Descriptor) { self.file = file }

    func write(_ bytes: UnsafeRawBufferPointer) throws {
      try file?.write(bytes, at: written)
      written += bytes.count
      if written - started >= 8 << 20 { startWriteback(upTo: written & ~0xfffff) }
    }

    func close(flushing: Bool) throws {
      defer { file = nil }
      if flushing { try file?.flush() } else { startWriteback(upTo: written) }
    }

    /// Lets the disk work while the rest is being made. Only a flush promises anything.
    private func startWriteback(upTo end: Int) {
      guard let file, end - started >= 1 << 16 else { return }
      System.startWriteback(of: started..<end, in: file.number)
      started = end
    }
  }
}
