import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Seals what a store held from before it was locked.
///
/// The store's readable key files go last, and until then they show that work is left. So it can be
/// stopped anywhere, and goes on when the store is next opened.
struct StoreSealing {
  private static let filesAtOnce = 50

  let home: Store
  let dataKey: AgeIdentity

  private var environment: Environment { home.environment }
  private var files: any FileSystem { environment.files }
  private var store: DeviceStore { DeviceStore(home, dataKey: dataKey) }
  private var openKeys: [Path] { KeyPair.files(inStore: home.folder) }

  var isUnfinished: Bool { openKeys.contains(where: files.exists) }

  /// A store is of no use between being locked and having its records sealed, so the room for that
  /// must be there first.
  static func checkRoom(in home: Store) throws {
    let database = home.folder / Store.Kind.device.databaseName
    let needed = try 3 * (home.environment.files.status(of: database)?.size ?? 0)
    guard try home.disk.freeBytes() < needed else { return }
    throw SatchelError(
      .storageLow, tr("Locking needs \(needed.asByteSize) of free disk. Nothing was changed."),
      remedy: .removeConfirmedReports)
  }

  func sealRecords() throws { try store.write { try $0.sealRecordsIfOpen() } }

  /// For after `sealRecords`.
  func finish() throws {
    try store.transferring {
      guard isUnfinished else { return }
      let setAside = try contents(of: home.folder / "set-aside")
      let isPhoto = { (file: Path) in file.name.hasPrefix("photo-") }
      try sealPhotos(
        contents(of: home.folder / "photos").flatMap(contents) + setAside.filter(isPhoto))
      try setAside.filter { !isPhoto($0) }.forEach(sealRecord)
      try home.scratch.removeAll()
      // The database's free pages still have the records as they were.
      try store.rewrite()
      try files.removeDurably(openKeys)
    }
  }

  private func contents(of folder: Path) throws -> [Path] {
    files.isFolder(folder) ? try files.list(folder).filter { !$0.name.hasPrefix(".") } : []
  }

  /// One that is damaged is sealed too, since most of it can still be seen.
  private func sealPhotos(_ photos: [Path]) throws {
    let lock = AgeLock.recipient(dataKey.recipient)
    try environment.staging(in: home.scratch.path) { staging in
      for start in stride(from: 0, to: photos.count, by: Self.filesAtOnce) {
        try environment.report(
          ProgressEvent(tr("Locking photos"), done: start, of: photos.count, countsBytes: false))
        var moves: [(from: Path, to: Path)] = []
        var originals: [any SharedSource] = []
        for photo in photos[start...].prefix(Self.filesAtOnce) {
          let source = try files.open(photo)
          guard try !isSealed(source) else { continue }
          let sealed = try staging.newPath()
          try files.write(sealed) {
            try AgeWriter.encrypt(source, for: lock, random: environment.random, to: $0)
          }
          moves.append((sealed, photo))
          originals.append(source)
        }
        try files.flush(moves.map(\.from))
        // On FAT a file that is replaced must stay open until the new name is on the disk.
        try withExtendedLifetime(originals) { try files.moveDurably(moves, replacing: true) }
      }
    }
  }

  private func isSealed(_ photo: any SharedSource) throws -> Bool {
    do { _ = try AgeReader(photo, keys: [.identity(dataKey)]) } catch is AgeFailure { return false }
    return true
  }

  private func sealRecord(in file: Path) throws {
    let box = SecretBox(dataKey: dataKey)
    let bytes = try files.open(file).allBytes()
    guard box.open(bytes) == nil else { return }
    try environment.writeWhole(
      box.seal(bytes, random: environment.random), to: file, replacing: true)
  }
}
