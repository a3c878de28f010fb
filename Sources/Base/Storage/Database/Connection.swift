internal import CSQLite
import SatchelCore
import SatchelPlatform

/// One connection to SQLite, for one thread at a time.
final class Connection {
  /// SQL as a key. Hashing all of it for each row would cost as much as some statements do.
  private struct Key: Hashable {
    let sql: String

    func hash(into hasher: inout Hasher) { hasher.combine(sql.utf8.count) }
  }

  private var handle: OpaquePointer?
  private var guardAgainstOpening: DatabaseFileGuard?
  private let path: Path
  private var idleStatements: [Key: Statement] = [:]

  private let afterClosing: () -> Void

  /// - Parameter path: Nil for a temporary database.
  init(
    _ path: Path?, creating: Bool, isReadOnly: Bool = false, afterClosing: @escaping () -> Void = {}
  ) throws {
    self.path = path ?? Path(Variables.text("TMPDIR") ?? "/var/tmp") / "(temporary)"
    self.afterClosing = afterClosing
    let flags =
      (isReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_NOMUTEX
      | (creating ? SQLITE_OPEN_CREATE : 0)
    try check(sqlite3_open_v2(path?.absolute.cString ?? [0], &handle, flags, nil))
    // It waits a minute for a lock. SQLite's own handler tries ever more rarely, and so would miss
    // the short gaps that a busy writer leaves.
    sqlite3_busy_handler(handle, { _, tries in tries < 30_000 ? sqlite3_sleep(2) : 0 }, nil)
    guardAgainstOpening = try path.map(DatabaseFileGuard.init)
  }

  deinit {
    idleStatements = [:]
    sqlite3_close_v2(handle)
    afterClosing()
  }

  var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }

  var changedRowCount: Int { Int(sqlite3_changes(handle)) }
  var lastInsertedRow: Int { Int(sqlite3_last_insert_rowid(handle)) }

  /// Runs statements that take no arguments.
  func execute(_ script: String) throws {
    try check(sqlite3_exec(handle, script, nil, nil, nil))
  }

  /// Copies one consistent state of the database into a new file, while others go on writing.
  func copy(to path: Path) throws {
    let copy = try Connection(path, creating: true)
    guard let backup = sqlite3_backup_init(copy.handle, "main", handle, "main") else {
      return try copy.check(sqlite3_errcode(copy.handle))
    }
    let status = sqlite3_backup_step(backup, -1)
    try copy.check(sqlite3_backup_finish(backup))
    // Finishing reports success even when the copy is incomplete.
    if status != SQLITE_DONE { try copy.check(status == SQLITE_OK ? SQLITE_ERROR : status) }
    try copy.execute("PRAGMA journal_mode = DELETE")
  }

  /// Runs one statement, and goes through its rows until `wantsMore` returns false.
  func step(_ sql: String, _ arguments: [(any SQLValue)?], wantsMore: (Row) throws -> Bool)
    throws
  {
    // A statement leaves the cache while it runs, so that a row's handler can use the same SQL.
    let prepared = try idleStatements.removeValue(forKey: Key(sql: sql)) ?? prepare(sql)
    let statement = prepared.handle
    defer {
      sqlite3_reset(statement)
      idleStatements[Key(sql: sql)] = prepared
    }
    precondition(sqlite3_bind_parameter_count(statement) == arguments.count, sql)
    for index in arguments.indices {
      let parameter = Parameter(statement: statement, index: Int32(index + 1))
      try check(
        arguments[index]?.bind(to: parameter) ?? sqlite3_bind_null(statement, parameter.index))
    }
    while true {
      let status = sqlite3_step(statement)
      if status == SQLITE_DONE { return }
      guard status == SQLITE_ROW else { return try check(status) }
      guard try wantsMore(Row(statement: prepared)) else { return }
    }
  }

  private func prepare(_ sql: String) throws -> Statement {
    var prepared: OpaquePointer?
    try check(sqlite3_prepare_v2(handle, sql, -1, &prepared, nil))
    guard let prepared else { preconditionFailure("There is no statement in \(sql)") }
    return Statement(prepared)
  }

  private func check(_ status: Int32) throws {
    guard status != SQLITE_OK else { return }
    let detail = "\(path): \(String(cString: sqlite3_errmsg(handle)))."
    // SQLite reports some failures on a full disk as plain I/O errors.
    let freeBytes = (try? LocalFileSystem().freeBytes(at: path.folder)) ?? .max
    let isFull = freeBytes < 64 << 10
    switch status & 0xff {
    case SQLITE_CORRUPT, SQLITE_NOTADB: throw SatchelError.storeDamaged(detail)
    case let status where status == SQLITE_FULL || isFull:
      throw SatchelError.diskFull(path.folder)
    default:
      throw SatchelError(
        .ioError, tr("Could not use the database \(detail)"),
        hint: tr("Check that its disk works and that you may write to its folder, then try again."))
    }
  }
}
