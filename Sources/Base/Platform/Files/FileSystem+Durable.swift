import SatchelCore

/// Changes to names that outlast a power cut or a pulled stick, once the call has returned.
///
/// The order of the flushes is dictated by FAT. It keeps a file's size and first cluster in its
/// folder entry, and Linux's rename makes the new entry empty and fills it in only when the file
/// itself is flushed.
extension FileSystem {
  /// Makes a folder and those above it.
  package func makeFolders(_ path: Path, isPrivate: Bool = false) throws {
    guard !isFolder(path) else { return }
    if path.folder != path { try makeFolders(path.folder) }
    try makeFolder(path, isPrivate: isPrivate)
    try flush([path.folder])
  }

  /// Moves files or folders, whose content is already flushed, into other folders of their disk.
  package func moveDurably(_ moves: [(from: Path, to: Path)], replacing: Bool) throws {
    var done = moves.prefix(0)
    let renaming = Result {
      for move in moves {
        try rename(move.from, to: move.to, replacing: replacing)
        done = moves.prefix(done.count + 1)
      }
    }
    // The old names go first. If both names reached a FAT disk they would share their clusters,
    // and clearing the old one away would then destroy the file.
    try flush(folders(of: done.map(\.from)))
    // Each file goes before its folder, or the folder would make the empty entry durable.
    try flush(done.map(\.to) + folders(of: done.map(\.to)))
    try renaming.get()
  }

  /// Moves a file over another, if there is one. At every moment the name has one of them, whole.
  package func replaceDurably(_ path: Path, with new: Path) throws {
    guard exists(path), try volume(at: new).kind == .fat else {
      return try moveDurably([(new, path)], replacing: true)
    }
    // FAT frees the old file's clusters once nobody has it open, and may write that down while
    // the entry on the disk still points at them.
    try withExtendedLifetime(try? open(path)) {
      try moveDurably([(new, path)], replacing: true)
    }
    try flush([path.folder])
  }

  /// Removes files, or folders with all that is in them. One that fails holds back no other.
  package func removeDurably(_ paths: [Path]) throws {
    let present = paths.filter(exists)
    let removals = present.map { path in Result { try removeTree(path) } }
    try flush(folders(of: present))
    for removal in removals { try removal.get() }
  }

  private func folders(of paths: [Path]) -> [Path] { Set(paths.map(\.folder)).sorted() }
}
