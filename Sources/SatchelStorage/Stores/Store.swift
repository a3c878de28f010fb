import SatchelCore
import SatchelPlatform

/// What a device's store and a depot's have in common: a private folder with a database, photos,
/// keys and a lock.
package final class Store {
  package struct Kind: Sendable {
    /// `device` or `depot`.
    let name: String
    /// Numbered from 1 and frozen once released: a change is a new one at the end.
    let migrations: [String]

    package init(name: String, migrations: [String]) {
      self.name = name
      self.migrations = migrations
    }

    package var databaseName: String { "\(name).sqlite" }
  }

  package let folder: Path
  package let database: Database
  package var environment: Environment
  private let newestVersion: Int
  private let reserve: Reserve
  private var mayUseReserve = false

  package convenience init(opening folder: Path, as kind: Kind, _ environment: Environment) throws {
    try Self.refuseIfMarkedUnfinished(folder, environment.files)
    guard try environment.files.status(of: folder / kind.databaseName) != nil else {
      throw SatchelError(
        .storeMissing, "There is no \(kind.name) store in \(folder).",
        hint: "Name it with --store DIR, or make one with `satchel \(kind.name) init`.")
    }
    try self.init(folder, kind, environment, isNew: false)
  }

  init(_ folder: Path, _ kind: Kind, _ environment: Environment, isNew: Bool) throws {
    self.folder = folder.absolute
    self.environment = environment
    newestVersion = kind.migrations.count
    reserve = Reserve(inStore: folder.absolute, environment)
    database = try Database(
      folder / kind.databaseName, creating: isNew, afterClosing: reserve.refill)
    // SQLite writes beside its file even to read it.
    reserve.lendForSmallChange()
    let version = try database.count("PRAGMA user_version")
    guard version <= newestVersion else { throw SatchelError.tooNew("The store in \(folder)") }
    guard version > 0 || isNew else { throw SatchelError.storeDamaged("its database is empty.") }
    let mode: String? = try database.first("PRAGMA journal_mode = WAL") { try $0.get(0) }
    guard mode == "wal" else {
      throw SatchelError(
        .ioError, "The disk that holds \(folder) cannot hold a store.",
        hint: "Keep stores on a local disk, not on a network share or a stick.")
    }
    try database.execute(
      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -24000; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 64000000"
    )
    if version < kind.migrations.count { try usingReserve { try migrate(kind) } }
    // Some ways of copying a store drop its empty folders.
    for name in ["photos", "tmp"] {
      try? environment.files.makeFolders(folder / name, isPrivate: true)
    }
  }

  /// Whether a path lies in a store or a backup, by whatever way it is spelt.
  package static func holds(_ path: Path, _ files: any FileSystem) -> Bool {
    sequence(first: path.folder) { $0 / ".." }.prefix(64).contains { folder in
      files.isFolder(folder / "keys")
        && ["write.lock", "backup.json"].contains { files.exists(folder / $0) }
    }
  }

  package var scratchFolder: Path { folder / "tmp" }

  package func makeSpool() -> Spool { Spool(in: scratchFolder, environment) }

  /// One transaction, under the lock that all writers take. The lock also keeps SQLite from
  /// writing and checkpointing in two processes at once, which before 3.51.3 can corrupt a WAL.
  package func write<Value>(_ body: () throws -> Value) throws -> Value {
    try exclusively {
      let isCramped = try reserve.prepareForChange(mayUseAll: mayUseReserve)
      // The WAL can then be used again from its start, and need not grow.
      if isCramped { try? database.execute("PRAGMA wal_checkpoint(PASSIVE)") }
      return try transaction("BEGIN IMMEDIATE") {
        // A newer release may have migrated the store while this one was running.
        guard try database.count("PRAGMA user_version") <= newestVersion else {
          throw SatchelError.tooNew("The store in \(folder)")
        }
        return try body()
      } commit: {
        try environment.files.commit { try database.execute("COMMIT") }
      }
    }
  }

  /// Lets the changes in `body` use the store's reserve of room. It is for work that leads to
  /// freeing room.
  package func usingReserve<Value>(_ body: () throws -> Value) rethrows -> Value {
    let before = mayUseReserve
    mayUseReserve = true
    defer { mayUseReserve = before }
    return try body()
  }

  package func transferringUsingReserve<Value>(_ body: () throws -> Value) throws -> Value {
    try transferring { try usingReserve(body) }
  }

  /// Runs `body` on all the items at once, or if the disk is too full for that, on ever smaller
  /// parts of them. An item that fails alone holds back no other.
  package func inPartsThatFit<Item>(
    _ items: ArraySlice<Item>, _ body: (ArraySlice<Item>) throws -> Void
  ) throws {
    do { try body(items) } catch let error as SatchelError
      where error.code == .diskFull && items.count > 1
    {
      let firstHalf = Result { try inPartsThatFit(items.prefix(items.count / 2), body) }
      try inPartsThatFit(items.dropFirst(items.count / 2), body)
      try firstHalf.get()
    }
  }

  /// Runs `body` as a writer, and then undoes all that it did.
  package func rehearse<Value>(_ body: () throws -> Value) throws -> Value {
    try exclusively { try transaction("BEGIN IMMEDIATE", body) {} }
  }

  /// Reads one consistent state, and waits for no writer.
  package func read<Value>(_ body: () throws -> Value) throws -> Value {
    database.isInTransaction
      ? try body() : try transaction("BEGIN", body) { try database.execute("COMMIT") }
  }

  /// Keeps writers out.
  package func exclusively<Value>(_ body: () throws -> Value) throws -> Value {
    precondition(!database.isInTransaction)
    return try holdingLock("write", body)
  }

  package func holdingLock<Value>(_ name: String, _ body: () throws -> Value) throws -> Value {
    try FileLock(folder / "\(name).lock").holding(environment, body)
  }

  /// Lets one long job at a time move files in or out, while short writes go on beside it.
  package func transferring<Value>(_ body: () throws -> Value) throws -> Value {
    try holdingLock("transfer") {
      try environment.files.makeFolder(scratchFolder, isPrivate: true)
      // A newer one may belong to a reader, such as one that is writing evidence.
      let yesterday = environment.now().adding(days: -1)
      for path in try environment.files.list(scratchFolder)
      where try environment.files.status(of: path)?.modified ?? yesterday < yesterday {
        try? environment.files.removeTree(path)
      }
      return try body()
    }
  }

  /// Says so if the store lies on a disk that cannot keep it safe.
  package func diskWarnings() throws -> [Warning] {
    let danger: String
    switch try environment.files.volume(at: folder).kind {
    case .fat:
      danger =
        "FAT or exFAT, where anyone with the disk can read its keys, and a power cut can damage it"
    case .network:
      danger = "a network share, where its database can be corrupted"
    case .fuse:
      danger =
        "a FUSE driver, as some sticks and network shares are, which may not keep its keys private or its database whole"
    case .other: return []
    }
    let advice = "Move its folder to this computer's own disk."
    return [Warning(.unsafeDisk, "The store in \(folder) is on \(danger). \(advice)")]
  }

  package func copyDatabase(to path: Path) throws { try database.copy(to: path) }

  /// What SQLite finds wrong with its own file.
  package func checkDatabase(_ result: inout CheckResult) throws {
    try database.forEach("PRAGMA integrity_check") { row in
      if case let finding = try row.get(0) as String, finding != "ok" {
        result.fault("database", finding)
      }
    }
    try database.forEach("PRAGMA foreign_key_check") {
      result.fault("database", "a row of \(try $0.get(0) as String) refers to one that is gone")
    }
  }

  /// One of the store's single values.
  package func value<Value: JSONConvertible>(_ key: String) throws -> Value? {
    try database.first("SELECT value FROM single WHERE key = ?", key) { try Value(json: $0.get(0)) }
  }

  package func required<Value: JSONConvertible>(_ key: String) throws -> Value {
    guard let value: Value = try value(key) else {
      throw SatchelError.storeDamaged("its \(key) is missing.")
    }
    return value
  }

  package func set(_ key: String, to value: (any JSONRepresentable)?) throws {
    if let value {
      try database.run("INSERT OR REPLACE INTO single (key, value) VALUES (?, ?)", key, value.json)
    } else {
      try database.run("DELETE FROM single WHERE key = ?", key)
    }
  }

  private func transaction<Value>(
    _ begin: String, _ body: () throws -> Value, commit: () throws -> Void
  ) throws -> Value {
    try database.execute(begin)
    // Ask SQLite: a failed commit can stay open, and a full disk can roll back by itself.
    defer { if database.isInTransaction { try? database.execute("ROLLBACK") } }
    let value = try body()
    try commit()
    return value
  }

  private func migrate(_ kind: Kind) throws {
    try write {
      let version = try database.count("PRAGMA user_version")
      if version == 0 {
        try database.execute("CREATE TABLE single (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
      }
      for script in kind.migrations.dropFirst(version) { try database.execute(script) }
      try database.execute("PRAGMA user_version = \(max(version, kind.migrations.count))")
    }
  }
}
