import SatchelCore
import SatchelDepot
import SatchelPlatform

/// What has been done to the real disk and not yet flushed, and what a power cut would make of it.
struct UnflushedChanges {
  /// It is durable once both the file and its folder have been flushed.
  private struct Rename {
    let path: Path
    /// What the name had before, which comes back if the rename is undone.
    var replaced: Bytes?
    var isFileFlushed = false
    var isFolderFlushed = false
  }

  var openCounts: [Path: Int] = [:]
  private var contents = Set<Path>()
  private var newNames = Set<Path>()
  private var renames: [Rename] = []
  /// In order. A folder has no content.
  private var removals: [(path: Path, content: Bytes?)] = []

  mutating func noteNew(_ path: Path) { newNames.insert(path) }
  mutating func noteWrite(to path: Path) { contents.insert(path) }

  mutating func remove(_ path: Path) throws {
    guard disk.exists(path) else { return }
    let content = disk.isFolder(path) ? nil : try path.bytes
    try disk.remove(path)
    if newNames.remove(path) == nil { removals.append((path, content)) }
  }

  mutating func rename(_ path: Path, to newPath: Path, replacing: Bool) throws {
    let replaced = disk.exists(newPath) && !disk.isFolder(newPath) ? try newPath.bytes : nil
    try disk.rename(path, to: newPath, replacing: replacing)
    func moved(_ old: Path) -> Path {
      let isInside = "\(old)/".hasPrefix("\(path)/")
      return isInside ? newPath + String("\(old)".dropFirst("\(path)".count)) : old
    }
    newNames.remove(path)
    contents = Set(contents.map(moved))
    newNames = Set(newNames.map(moved))
    renames.append(Rename(path: newPath, replaced: replaced))
  }

  mutating func flush(_ path: Path) {
    contents.remove(path)
    newNames = newNames.filter { $0.folder != path }
    removals.removeAll { $0.path.folder == path }
    for (index, rename) in renames.enumerated() {
      // On FAT any flush also writes down that the clusters of a replaced file are free.
      if rename.replaced != nil, !rename.isFileFlushed, openCounts[rename.path, default: 0] == 0 {
        renames[index].replaced = []
      }
      if rename.path == path { renames[index].isFileFlushed = true }
      if rename.path.folder == path { renames[index].isFolderFlushed = true }
    }
    renames.removeAll { $0.isFileFlushed && $0.isFolderFlushed }
  }

  mutating func undo() throws {
    defer { self = Self() }
    for path in contents where disk.exists(path) {
      try path.edit { $0.removeLast($0.count - $0.count / 2) }
    }
    for rename in renames.reversed() where disk.exists(rename.path) {
      try disk.removeTree(rename.path)
      // FAT's new entry is empty until its file is flushed.
      if let content = rename.replaced ?? (rename.isFolderFlushed ? [] : nil) {
        try rename.path.put(content)
      }
    }
    for path in newNames.sorted().reversed() { try disk.removeTree(path) }
    for (path, content) in removals.reversed()
    where disk.isFolder(path.folder) && !disk.exists(path) {
      if let content { try path.put(content) } else { try disk.makeFolder(path, isPrivate: false) }
    }
  }
}
