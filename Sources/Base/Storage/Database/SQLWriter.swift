import SatchelCore

/// An open transaction that can also write. All its changes commit together, or none does.
package final class SQLWriter: SQLReader {
  /// Runs statements that take no arguments.
  package func execute(_ script: String) throws { try connection.execute(script) }

  /// Returns how many rows were changed.
  @discardableResult
  package func run(_ sql: String, _ arguments: (any SQLValue)?...) throws -> Int {
    try connection.step(sql, arguments) { _ in true }
    return connection.changedRowCount
  }

  /// Returns the new row's number.
  package func insert(_ sql: String, _ arguments: (any SQLValue)?...) throws -> Int {
    try connection.step(sql, arguments) { _ in true }
    return connection.lastInsertedRow
  }

  /// Sets one of the store's single values, or with nil removes it.
  package func set(_ key: String, to value: (any JSONRepresentable)?) throws {
    if let value {
      try run("INSERT OR REPLACE INTO single (key, value) VALUES (?, ?)", key, value.json)
    } else {
      try run("DELETE FROM single WHERE key = ?", key)
    }
  }

  /// Counts a single value up, from 1.
  package func increment(_ key: String) throws -> Int {
    let number = try (value(key) ?? 0) + 1
    try set(key, to: number)
    return number
  }
}
