import SatchelCore
import SatchelPlatform

/// What every store has: a private folder with a database, photos,
/// keys and a lock.
package struct Store {
  package struct Kind: Sendable {
    /// `device`, `depot` or `archive`.
    let name: String
    let migrations: [Migration]

    package init(name: String, migrations: [Migration]) {
      self.name = name
      self.migrations = migrations
    }

    package var databaseName: String { "\(name).sqlite" }

    fileprivate func absence(in folder: Path) -> String {
      switch name {
      case "depot": tr("There is no depot store in \(folder).")
      case "device": tr("There is no device store in \(folder).")
      // Not translated: an archive has no screens.
      default: "There is no \(name) store in \(folder)."
      }
    }
  }

  package let folder: Path
  package let database: Database
  package let locks: StoreLocks
  package let scratch: ScratchFolder
  package let environment: Environment

  package init(opening folder: Path, as kind: Kind, _ environment: Environment) throws {
    try Self.refuseIfMarkedUnfinished(folder, environment.files)
    guard try environment.files.status(of: folder / kind.databaseName) != nil else {
      throw SatchelError(
        .storeMissing,
        kind.absence(in: folder),
        remedy: .nameOrMakeStore(side: kind.name))
    }
    try self.init(folder, kind, environment, isNew: false)
  }

  init(_ folder: Path, _ kind: Kind, _ environment: Environment, isNew: Bool) throws {
    self.folder = folder.absolute
    self.environment = environment
    scratch = ScratchFolder(self.folder / "tmp", environment)
    locks = StoreLocks(inStore: self.folder, scratch: scratch, environment)
    database = try Database(in: self.folder, as: kind, isNew: isNew, locks, environment)
    // Some ways of copying a store drop its empty folders.
    for name in ["photos", "tmp"] {
      try? environment.files.makeFolders(folder / name, isPrivate: true)
    }
  }

  package var disk: StoreDisk { StoreDisk(ofStoreIn: folder, environment.files) }

  /// Whether a path lies in a store or a backup, by whatever way it is spelt.
  package static func holds(_ path: Path, _ files: any FileSystem) -> Bool {
    path.folder.selfAndAncestors.contains { folder in
      let isBackup =
        files.exists(folder / "backup.json")
        && ["keys", "encrypted"].contains { files.isFolder(folder / $0) }
      return isBackup || isStore(folder, files)
    }
  }

  package static func isStore(_ folder: Path, _ files: any FileSystem) -> Bool {
    files.isFolder(folder / "keys") && files.exists(folder / StoreLocks.writeLockName)
  }
}
