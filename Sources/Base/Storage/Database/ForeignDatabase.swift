import SatchelPlatform

/// Another program's SQLite database.
package enum ForeignDatabase {
  /// - Parameters:
  ///   - path: The file.
  ///   - isCopy: Whether SQLite may write to it, as it must to take in a journal that lies beside it.
  ///   - body: Reads it.
  package static func read<Value>(_ path: Path, isCopy: Bool, _ body: (SQLReader) throws -> Value)
    throws -> Value
  {
    let connection = try Connection(path, creating: false, isReadOnly: !isCopy)
    try connection.execute(
      "PRAGMA trusted_schema = OFF; PRAGMA query_only = ON; PRAGMA cell_size_check = ON")
    return try body(SQLReader(connection))
  }
}
