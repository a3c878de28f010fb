import SatchelCore
import SatchelPlatform

/// A database of what can be worked out again. It is not backed up or migrated: one that is damaged,
/// or of another edition, is thrown away.
///
/// It has a rollback journal and no WAL, so SQLite's own locks are enough between processes.
package final class CacheDatabase {
  private let path: Path
  private let files: any FileSystem
  private let connection: Connection

  /// - Parameters:
  ///   - path: Its file.
  ///   - edition: Differs whenever its schema or its content would.
  ///   - schema: Makes its tables.
  ///   - files: The file system.
  package init(_ path: Path, edition: String, schema: String, _ files: any FileSystem) throws {
    self.path = path
    self.files = files
    func open() throws -> Connection? {
      let connection = try Connection(path, creating: true)
      let sql = SQLWriter(connection)
      if try !sql.exists("SELECT 1 FROM sqlite_schema") {
        try sql.execute(
          "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS single (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
        )
        // Another process may have been quicker.
        if try sql.value("edition") as String? == nil {
          try sql.execute(schema)
          try sql.set("edition", to: edition)
        }
        try sql.execute("COMMIT")
      }
      return try sql.value("edition") == edition ? connection : nil
    }
    var opened: Connection?
    do { opened = try open() } catch let error as SatchelError where error.code == .storeDamaged {}
    if opened == nil { try Self.remove(path, files) }
    guard let connection = try opened ?? open() else { throw SatchelError.busy }
    self.connection = connection
    try connection.execute("PRAGMA cache_size = -16000; PRAGMA temp_store = MEMORY")
  }

  package func read<Value>(_ body: (SQLReader) throws -> Value) throws -> Value {
    try transaction("BEGIN") { try body(SQLReader(connection)) }
  }

  package func write<Value>(_ body: (SQLWriter) throws -> Value) throws -> Value {
    try transaction("BEGIN IMMEDIATE") { try body(SQLWriter(connection)) }
  }

  /// Leaves in its file nothing that was deleted.
  package func rewrite() throws {
    // The new copy is as large as the whole, and so must not be made in memory.
    defer { try? connection.execute("PRAGMA temp_store = MEMORY") }
    try connection.execute("PRAGMA temp_store = FILE; VACUUM")
  }

  private func transaction<Value>(_ opening: String, _ body: () throws -> Value) throws -> Value {
    do {
      try connection.execute(opening)
      let value = try body()
      try connection.execute("COMMIT")
      return value
    } catch {
      if connection.isInTransaction { try? connection.execute("ROLLBACK") }
      // The next use then starts afresh.
      if SatchelError(error).code == .storeDamaged { try? Self.remove(path, files) }
      throw error
    }
  }

  private static func remove(_ path: Path, _ files: any FileSystem) throws {
    for ending in ["-journal", ""] { try files.remove(path + ending) }
  }
}
