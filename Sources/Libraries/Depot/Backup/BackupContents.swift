import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// The files of one backup, in the clear or encrypted. They are laid out as a store is, but the
/// database has another name, so that nobody can work in it by mistake.
struct BackupContents {
  let folder: Path
  let photos: PhotoFolder
  private let keys: KeyPair
  /// Nil if it is in the clear.
  private let lock: AgeLock?
  private let environment: Environment

  /// - Parameter sheet: What it is encrypted to, if anything. The depot's own key then opens it too,
  ///   so that a later run can read its photos again.
  init(in folder: Path, of keys: KeyPair, for sheet: AgeRecipient?, _ environment: Environment) {
    let recipients = sheet.map { [keys.identity.recipient, $0] }
    self.folder = folder
    self.keys = keys
    self.environment = environment
    lock = recipients.map(AgeLock.recipients)
    photos =
      recipients.map {
        PhotoFolder(ofBackupIn: folder, key: keys.identity, recipients: $0, environment)
      }
      ?? PhotoFolder(ofStoreIn: folder, environment)
  }

  /// A waiting bundle is an age file already.
  var waitingFolder: WaitingFolder { WaitingFolder(inStore: folder, environment) }
  /// Where photos wait on their way in.
  var scratchFolder: Path { folder / "tmp" }
  var database: Path { folder / (lock == nil ? "backup.sqlite" : "backup.sqlite.age") }

  private var files: any FileSystem { environment.files }

  func prepare() throws {
    try files.removeDurably([scratchFolder])
    // One at a time, so that each is private.
    for path in [folder.folder, folder, folder / "keys", folder / "photos"] {
      try files.makeFolders(path, isPrivate: true)
    }
    guard let lock else { return try keys.save(inStore: folder, environment) }
    for (path, content) in zip(
      KeyPair.files(inStore: folder), keys.contents)
    where (try? Self.decrypt(path + ".age", by: .identity(keys.identity), files)) != content {
      try environment.writeWhole(path + ".age", replacing: true, isPrivate: true) {
        try AgeWriter.encrypt(MemorySource(content), for: lock, random: environment.random, to: $0)
      }
    }
  }

  /// Returns where the database waits, flushed.
  ///
  /// - Parameter copy: Writes the database in the clear to a path. If it is to be encrypted, that
  ///   path is in `scratch`, so that no readable byte ever reaches the backup's disk.
  func stageDatabase(in staging: Staging, through scratch: Path, copy: (Path) throws -> Void) throws
    -> Path
  {
    guard let lock else {
      let path = try staging.newPath()
      try copy(path)
      try files.flush([path])
      return path
    }
    return try environment.staging(in: scratch) { own in
      let plain = try own.newPath()
      try copy(plain)
      return try staging.write {
        try AgeWriter.encrypt(files.open(plain), for: lock, random: environment.random, to: $0)
      }
    }
  }

  func readDatabase(to sink: ByteSink) throws {
    if lock == nil {
      try files.open(database).stream(to: sink)
    } else {
      try Self.read(database, by: .identity(keys.identity), files, to: sink)
    }
  }

  static func keys(in folder: Path, openedBy identities: [AgeIdentity], _ files: any FileSystem)
    throws
    -> KeyPair
  {
    let texts = try KeyPair.files(inStore: folder).map {
      try decrypt($0 + ".age", by: .identities(identities), files)
    }
    return try KeyPair(signingFile: texts[0], identityFile: texts[1])
  }

  private static func decrypt(_ path: Path, by key: AgeKey, _ files: any FileSystem) throws
    -> Bytes
  {
    var bytes = Bytes()
    try read(path, by: key, files) { bytes += $0 }
    return bytes
  }

  private static func read(
    _ path: Path, by key: AgeKey, _ files: any FileSystem, to sink: ByteSink
  ) throws {
    do {
      try AgeReader(files.open(path), keys: [key]).plaintext().readToEnd(sink)
    } catch is AgeFailure {
      throw SatchelError(
        .storeDamaged, tr("\(path) cannot be read."), hint: tr("Use another backup."))
    }
  }
}
