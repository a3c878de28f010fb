import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// An open transaction, for reading. It is valid only inside the closure that receives it.
package class SQLReader {
  let connection: Connection

  init(_ connection: Connection) { self.connection = connection }

  package final func forEach(
    _ sql: String, _ arguments: (any SQLValue)?..., body: (Row) throws -> Void
  ) throws {
    try connection.step(sql, arguments) {
      try body($0)
      return true
    }
  }

  /// Goes through the rows until `wantsMore` returns false.
  package final func scan(
    _ sql: String, _ arguments: (any SQLValue)?..., while wantsMore: (Row) throws -> Bool
  ) throws {
    try connection.step(sql, arguments, wantsMore: wantsMore)
  }

  package final func all<Value>(
    _ sql: String, _ arguments: (any SQLValue)?..., as read: (Row) throws -> Value
  ) throws -> [Value] {
    try all(sql, arguments: arguments, as: read)
  }

  /// For SQL that is put together from a filter.
  package final func all<Value>(
    _ sql: String, arguments: [(any SQLValue)?], as read: (Row) throws -> Value
  ) throws -> [Value] {
    var values: [Value] = []
    try connection.step(sql, arguments) {
      values.append(try read($0))
      return true
    }
    return values
  }

  package final func first<Value>(
    _ sql: String, _ arguments: (any SQLValue)?..., as read: (Row) throws -> Value?
  ) throws -> Value? {
    var value: Value?
    try connection.step(sql, arguments) {
      value = try read($0)
      return false
    }
    return value
  }

  /// Whether the query finds a row.
  package final func exists(_ sql: String, _ arguments: (any SQLValue)?...) throws -> Bool {
    var isFound = false
    try connection.step(sql, arguments) { _ in
      isFound = true
      return false
    }
    return isFound
  }

  /// The one number that a query gives, or zero if it gives none.
  package final func count(_ sql: String, _ arguments: (any SQLValue)?...) throws -> Int {
    var value: Int?
    try connection.step(sql, arguments) {
      value = try $0.onlyValue()
      return false
    }
    return value ?? 0
  }

  /// The hash of all that a query gives, for telling later whether any of it has changed.
  package final func hash(_ sql: String, _ arguments: (any SQLValue)?...) throws -> Digest {
    let hasher = SHA256()
    try connection.step(sql, arguments) { row in
      row.hash(into: hasher)
      return true
    }
    return hasher.finish()
  }

  /// One of the store's single values, such as its settings.
  package final func value<Value: JSONConvertible>(_ key: String) throws -> Value? {
    try first("SELECT value FROM single WHERE key = ?", key) { try Value(json: $0.get("value")) }
  }

  package final func required<Value: JSONConvertible>(_ key: String) throws -> Value {
    guard let value: Value = try value(key) else {
      throw SatchelError.storeDamaged(tr("its \(key) is missing."))
    }
    return value
  }

  /// Copies the state that this transaction has read into a new database file.
  package final func copy(to path: Path) throws { try connection.copy(to: path) }

  /// What SQLite finds wrong with its own file.
  package final func checkIntegrity(_ result: inout CheckResult) throws {
    try forEach("PRAGMA integrity_check") { row in
      let finding: String = try row.get("integrity_check")
      if finding != "ok" { result.fault("database", finding) }
    }
    try forEach("PRAGMA foreign_key_check") { row in
      let table: String = try row.get("table")
      result.fault("database", tr("a row of \(table) refers to one that is gone"))
    }
  }
}
