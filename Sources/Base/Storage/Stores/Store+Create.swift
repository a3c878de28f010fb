import SatchelCore
import SatchelPlatform

/// A new store is made in a hidden folder inside its own, and moved up once it is whole. Only that
/// hidden folder is ever cleared, so nothing that a person has put beside it can be lost.
extension Store {
  private static let unfinishedName = ".satchel-unfinished"
  /// What the hidden folder is called while its contents are being moved up.
  private static let finishedName = ".satchel-finished"
  private static let lockName = "create.lock"
  /// The first release made a store in place, with a file of this name beside it meanwhile.
  private static let oldMarkerName = "UNFINISHED"

  /// Makes a store, whole or not at all, and never over anything.
  ///
  /// - Parameters:
  ///   - prepare: Puts files into the folder that it is given, before the database is opened.
  ///   - fill: Writes the first records. It must not keep the store.
  package static func create(
    in folder: Path, as kind: Kind, _ environment: Environment,
    prepare: (Path) throws -> Void = { _ in }, fill: (Store) throws -> Void
  ) throws {
    let files = environment.files
    let unfinished = folder / unfinishedName
    try files.makeFolders(folder, isPrivate: true)
    if !files.exists(folder / finishedName) { try refuseIfOccupied(folder, files) }
    defer { try? files.remove(folder / lockName) }
    try FileLock(folder / lockName).holding(environment) {
      // A killed command may have got that far.
      try moveUp(in: folder, as: kind, files)
      try refuseIfOccupied(folder, files)
      try files.makeFolder(folder, isPrivate: true)
      try files.removeDurably([unfinished, folder / oldMarkerName])
      do {
        try files.makeFolders(unfinished, isPrivate: true)
        for name in ["keys", "photos", "tmp"] {
          try files.makeFolders(unfinished / name, isPrivate: true)
        }
        try prepare(unfinished)
        try fill(Store(unfinished, kind, environment, isNew: true))
        try files.flush(files.list(unfinished) + [unfinished])
        try files.rename(unfinished, to: folder / finishedName, replacing: false)
      } catch {
        try? files.removeDurably([unfinished])
        throw error
      }
      try files.flush([folder / finishedName, folder])
      try moveUp(in: folder, as: kind, files)
    }
  }

  /// Whether what lies beside the old marker is half a store or a whole one, only a person knows.
  static func refuseIfMarkedUnfinished(_ folder: Path, _ files: any FileSystem) throws {
    guard files.exists(folder / oldMarkerName), try !otherFiles(in: folder, files).isEmpty else {
      return
    }
    throw SatchelError(
      .storeMissing,
      tr("\(folder) has a file named \(oldMarkerName), left when making a store there failed."),
      remedy: .removeUnfinishedMarker
    )
  }

  private static func moveUp(in folder: Path, as kind: Kind, _ files: any FileSystem) throws {
    let finished = folder / finishedName
    guard files.exists(finished) else { return }
    let moves = try files.list(finished).map { (from: $0, to: folder / $0.name) }
    guard !moves.contains(where: { files.exists($0.to) }) else { return }
    // The database goes last, since it is what makes the folder a store.
    try files.moveDurably(moves.filter { $0.to.name != kind.databaseName }, replacing: false)
    try files.moveDurably(moves.filter { $0.to.name == kind.databaseName }, replacing: false)
    try files.removeDurably([finished])
  }

  private static func refuseIfOccupied(_ folder: Path, _ files: any FileSystem) throws {
    guard try !otherFiles(in: folder, files).isEmpty else { return }
    let occupant = files.exists(folder / "keys") ? tr("a store") : tr("other files")
    throw SatchelError(
      .alreadyExists, tr("\(folder) already holds \(occupant). Nothing was changed."),
      remedy: .nameEmptyStoreFolder)
  }

  private static func otherFiles(in folder: Path, _ files: any FileSystem) throws -> [Path] {
    let own = [lockName, unfinishedName, oldMarkerName]
    return try files.list(folder).filter {
      !own.contains($0.name) && !DesktopFiles.leavesFolderEmpty($0.name)
    }
  }
}
