internal import CSQLite
import SatchelCore
import SatchelCrypto

/// A prepared statement, with the names of its columns.
final class Statement {
  let handle: OpaquePointer
  let columns: [String]

  init(_ handle: OpaquePointer) {
    self.handle = handle
    columns = (0..<sqlite3_column_count(handle)).map {
      String(cString: sqlite3_column_name(handle, $0))
    }
  }

  deinit { sqlite3_finalize(handle) }
}

/// One row of a result. It is valid only inside the closure that receives it.
package struct Row {
  let statement: Statement

  package func get<Value: SQLValue>(_ column: String) throws -> Value {
    let index = index(of: column)
    guard let value: Value = try value(at: index) else { throw unreadable(index) }
    return value
  }

  package func optional<Value: SQLValue>(_ column: String) throws -> Value? {
    try value(at: index(of: column))
  }

  /// Adds every cell, with its type and its length.
  func hash(into hasher: SHA256) {
    for index in 0..<Int32(statement.columns.count) {
      let type = sqlite3_column_type(statement.handle, index)
      let bytes = Cell(statement: statement.handle, index: index).bytes
      withUnsafeBytes(of: (type, Int32(bytes.count))) { hasher.add($0) }
      hasher.add(bytes)
    }
  }

  func onlyValue<Value: SQLValue>() throws -> Value? {
    precondition(statement.columns.count == 1, "More than one column: \(statement.columns)")
    return try value(at: 0)
  }

  private func value<Value: SQLValue>(at index: Int32) throws -> Value? {
    guard sqlite3_column_type(statement.handle, index) != SQLITE_NULL else { return nil }
    guard let value = Value(Cell(statement: statement.handle, index: index)) else {
      throw unreadable(index)
    }
    return value
  }

  private func index(of column: String) -> Int32 {
    guard let index = statement.columns.firstIndex(of: column) else {
      preconditionFailure("There is no column \(column) among \(statement.columns)")
    }
    return Int32(index)
  }

  private func unreadable(_ index: Int32) -> SatchelError {
    .storeDamaged(tr("a value in the column \(statement.columns[Int(index)]) cannot be read."))
  }
}
