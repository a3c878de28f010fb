import SatchelPlatform

/// Another program's SQLite database.
package enum ForeignDatabase {
  /// - Parameter copy: SQLite writes beside a file even to read it, so this is never the original.
  package static func read<Value>(_ copy: Path, _ body: (SQLReader) throws -> Value) throws -> Value
  {
    let connection = try Connection(copy, creating: false)
    try connection.execute(
      "PRAGMA trusted_schema = OFF; PRAGMA query_only = ON; PRAGMA cell_size_check = ON")
    return try body(SQLReader(connection))
  }
}
