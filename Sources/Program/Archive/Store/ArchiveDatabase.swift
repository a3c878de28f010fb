import SatchelCore

/// Where an archive's records are: SQLite in its folder, or PostgreSQL. It serves one thread.
///
/// The queries are written once, in SQL that both understand, with parameters `?1`, `?2` and so on.
protocol ArchiveDatabase {
  /// Reads one consistent state.
  func read<Value>(_ body: (any ArchiveSQL) throws -> Value) throws -> Value
  /// Commits durably if `body` returns. Only the holder of a depot may change that depot's rows.
  func write<Value>(_ body: (any ArchiveSQL) throws -> Value) throws -> Value
  /// Keeps every other process, on any machine, from this depot during `body`.
  func holding<Value>(depot: PartyID, _ body: () throws -> Value) throws -> Value
  /// Tells the engine that many rows may have come. It is only quicker for that, so this never fails.
  func noteGrowth()
  /// Clears deleted rows from its files, or fails.
  func scrub() throws
  /// Where they can still be afterwards, in words.
  var outOfReach: String { get }
  /// Nil if the engine has none.
  var views: FormViews? { get }
  /// What the engine finds wrong with itself.
  func checkIntegrity(_ result: inout CheckResult) throws
  /// What a person should know of how it is set up.
  func warnings() throws -> [Warning]
}

/// An open transaction.
protocol ArchiveSQL {
  typealias Values = [(any ArchiveValue)?]

  func all<Value>(_ sql: String, arguments: Values, as read: (any ArchiveRow) throws -> Value)
    throws -> [Value]

  /// Inserts many rows, of which no two have the same key.
  ///
  /// - Parameter onConflict: What follows `ON CONFLICT`. Nil if no row can be there yet.
  func insert(_ rows: [Values], into table: String, columns: String, onConflict: String?) throws
}

/// One row of a result. It is valid only inside the closure that receives it.
protocol ArchiveRow {
  func optional<Value: ArchiveValue>(_ column: String) throws -> Value?
}

extension ArchiveRow {
  func get<Value: ArchiveValue>(_ column: String) throws -> Value {
    guard let value: Value = try optional(column) else {
      throw SatchelError.storeDamaged("a value in the column \(column) is missing.")
    }
    return value
  }
}

extension ArchiveSQL {
  func all<Value>(
    _ sql: String, _ arguments: (any ArchiveValue)?..., as read: (any ArchiveRow) throws -> Value
  ) throws -> [Value] {
    try all(sql, arguments: arguments, as: read)
  }

  func run(_ sql: String, _ arguments: (any ArchiveValue)?...) throws {
    _ = try all(sql, arguments: arguments) { _ in }
  }

  /// The column `count` of the one row.
  func count(_ sql: String, _ arguments: (any ArchiveValue)?...) throws -> Int {
    try all(sql, arguments: arguments) { try $0.get("count") as Int }.first ?? 0
  }

  /// Runs SQL that has `IN (…)` for a list of any length, a part at a time.
  func all<Value>(
    _ sql: String, _ arguments: (any ArchiveValue)?..., in list: [some ArchiveValue],
    as read: (any ArchiveRow) throws -> Value
  ) throws -> [Value] {
    try all(sql, arguments: arguments, in: list, as: read)
  }

  func run(_ sql: String, _ arguments: (any ArchiveValue)?..., in list: [some ArchiveValue]) throws
  {
    _ = try all(sql, arguments: arguments, in: list) { _ in }
  }

  private func all<Value>(
    _ sql: String, arguments: Values, in list: [some ArchiveValue],
    as read: (any ArchiveRow) throws -> Value
  ) throws -> [Value] {
    let longestPart = 500
    return try stride(from: 0, to: list.count, by: longestPart).flatMap { start in
      let part = list[start...].prefix(longestPart)
      let marks = (1...part.count).map { "?\(arguments.count + $0)" }.joined(separator: ", ")
      return try all(
        sql.replacing("…", with: marks), arguments: arguments + part.map { $0 }, as: read)
    }
  }
}
