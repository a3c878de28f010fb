import SatchelCore
import SatchelPlatform

/// A store's SQLite database, for one thread at a time.
package final class Database: Transactions {
  private let connection: Connection
  private let folder: Path
  private let locks: StoreLocks
  private let files: any FileSystem
  private let newestVersion: Int
  private let reserve: Reserve
  private var mayUseReserve = false

  /// Opens it, and runs the migrations that it has not had.
  init(
    in folder: Path, as kind: Store.Kind, isNew: Bool, _ locks: StoreLocks,
    _ environment: Environment
  ) throws {
    self.folder = folder
    self.locks = locks
    files = environment.files
    newestVersion = kind.migrations.count
    reserve = Reserve(inStore: folder, writeLock: locks.writeLock, environment)
    connection = try Connection(
      folder / kind.databaseName, creating: isNew, afterClosing: reserve.refill)
    // SQLite writes beside its file even to read it.
    reserve.lendForSmallChange()
    let version = try checkedVersion(SQLReader(connection))
    guard version > 0 || isNew else {
      throw SatchelError.storeDamaged(tr("its database is empty."))
    }
    try configure()
    if version < newestVersion { try usingReserve { try migrate(by: kind.migrations) } }
  }

  package func read<Value>(_ body: (SQLReader) throws -> Value) throws -> Value {
    try transaction("BEGIN") {
      let value = try body(SQLReader(connection))
      try connection.execute("COMMIT")
      return value
    }
  }

  package func write<Value>(_ body: (SQLWriter) throws -> Value) throws -> Value {
    try exclusively {
      let isCramped = try reserve.prepareForChange(mayUseAll: mayUseReserve)
      // The WAL can then be used again from its start, and need not grow.
      if isCramped { try? connection.execute("PRAGMA wal_checkpoint(PASSIVE)") }
      return try transaction("BEGIN IMMEDIATE") {
        let writer = SQLWriter(connection)
        // A newer release may have migrated the store while this one was running.
        try checkedVersion(writer)
        let value = try body(writer)
        try files.commit { try connection.execute("COMMIT") }
        return value
      }
    }
  }

  package func dryRun<Value>(_ body: (any Transactions) throws -> Value) throws -> Value {
    try exclusively {
      try transaction("BEGIN IMMEDIATE") { try body(DryRun(enclosing: SQLWriter(connection))) }
    }
  }

  /// SQLite's `secure_delete` is not enough: it misses the copies that splitting a page leaves.
  package func rewrite() throws {
    try exclusively {
      try connection.execute("VACUUM")
      let isBlocked: Bool? = try SQLReader(connection).first("PRAGMA wal_checkpoint(TRUNCATE)") {
        try $0.get("busy")
      }
      if isBlocked != false { throw SatchelError.busy }
    }
  }

  /// Reads while all writers are kept out, so that what was read stays true during `body`.
  package func readExclusively<Value>(_ body: (SQLReader) throws -> Value) throws -> Value {
    try exclusively { try read(body) }
  }

  /// Lets the changes in `body` use the store's reserve of room. It is for work that leads to
  /// freeing room.
  package func usingReserve<Value>(_ body: () throws -> Value) rethrows -> Value {
    let before = mayUseReserve
    mayUseReserve = true
    defer { mayUseReserve = before }
    return try body()
  }

  private func exclusively<Value>(_ body: () throws -> Value) throws -> Value {
    precondition(!connection.isInTransaction, "Transactions do not nest")
    return try locks.writing(body)
  }

  /// Undoes whatever `body` does not commit.
  private func transaction<Value>(_ begin: String, _ body: () throws -> Value) throws -> Value {
    precondition(!connection.isInTransaction, "Transactions do not nest")
    try connection.execute(begin)
    // Ask SQLite: a failed commit can stay open, and a full disk can roll back by itself.
    defer { if connection.isInTransaction { try? connection.execute("ROLLBACK") } }
    return try body()
  }

  @discardableResult
  private func checkedVersion(_ reader: SQLReader) throws -> Int {
    let version = try reader.count("PRAGMA user_version")
    guard version <= newestVersion else { throw SatchelError.tooNew(tr("The store in \(folder)")) }
    return version
  }

  private func configure() throws {
    let mode: String? = try SQLReader(connection).first("PRAGMA journal_mode = WAL") {
      try $0.get("journal_mode")
    }
    guard mode == "wal" else {
      throw SatchelError(
        .ioError, tr("The disk that holds \(folder) cannot hold a store."),
        hint: tr("Keep stores on a local disk, not on a network share or a stick."))
    }
    try connection.execute(
      """
      PRAGMA synchronous = FULL;
      PRAGMA foreign_keys = ON;
      PRAGMA cache_size = -24000;
      PRAGMA wal_autocheckpoint = 8000;
      PRAGMA journal_size_limit = 64000000;
      """)
  }

  private func migrate(by migrations: [Migration]) throws {
    try write { sql in
      // Another process may have been quicker.
      let version = try checkedVersion(sql)
      if version == 0 {
        try sql.execute("CREATE TABLE single (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
      }
      for migration in migrations.dropFirst(version) {
        try locatingErrors(in: migration.name) { try sql.execute(migration.script) }
      }
      try sql.execute("PRAGMA user_version = \(newestVersion)")
    }
  }
}
