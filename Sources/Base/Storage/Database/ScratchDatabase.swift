/// Tables for one job that may outgrow memory.
///
/// SQLite keeps them in memory while they are small, and then in a nameless file in the system's
/// folder for temporary files. They are gone when the writer is.
package enum ScratchDatabase {
  package static func open(schema: String) throws -> SQLWriter {
    let connection = try Connection(nil, creating: true)
    try connection.execute("PRAGMA journal_mode = OFF; PRAGMA cache_size = -24000; BEGIN;" + schema)
    return SQLWriter(connection)
  }
}
