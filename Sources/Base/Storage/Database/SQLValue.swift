internal import CSQLite
import SatchelCore
import SatchelCrypto

/// A value that fits in one column.
package protocol SQLValue {
  /// Returns SQLite's status.
  func bind(to parameter: Parameter) -> Int32
  init?(_ cell: Cell)
}

package struct Parameter {
  let statement: OpaquePointer
  let index: Int32

  /// Asks SQLite to take its own copy.
  fileprivate static var transient: sqlite3_destructor_type {
    unsafeBitCast(-1, to: sqlite3_destructor_type.self)
  }
}

package struct Cell {
  let statement: OpaquePointer
  let index: Int32

  var bytes: UnsafeRawBufferPointer {
    UnsafeRawBufferPointer(
      start: sqlite3_column_blob(statement, index),
      count: Int(sqlite3_column_bytes(statement, index)))
  }
}

extension Int: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 {
    sqlite3_bind_int64(parameter.statement, parameter.index, Int64(self))
  }
  package init(_ cell: Cell) { self.init(sqlite3_column_int64(cell.statement, cell.index)) }
}

extension Double: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 {
    sqlite3_bind_double(parameter.statement, parameter.index, self)
  }

  package init(_ cell: Cell) { self = sqlite3_column_double(cell.statement, cell.index) }
}

extension Bool: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 { (self ? 1 : 0).bind(to: parameter) }
  package init(_ cell: Cell) { self = Int(cell) != 0 }
}

extension String: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 {
    sqlite3_bind_text(
      parameter.statement, parameter.index, self, Int32(utf8.count), Parameter.transient)
  }

  package init(_ cell: Cell) { self.init(decoding: cell.bytes, as: UTF8.self) }
}

extension Bytes: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 {
    if isEmpty { return sqlite3_bind_zeroblob(parameter.statement, parameter.index, 0) }
    return sqlite3_bind_blob(
      parameter.statement, parameter.index, self, Int32(count), Parameter.transient)
  }

  package init(_ cell: Cell) { self.init(cell.bytes) }
}

extension Digest: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 { bytes.bind(to: parameter) }
  package init?(_ cell: Cell) { self.init(bytes: Bytes(cell)) }
}

extension Identifier: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 { bytes.bind(to: parameter) }
  package init?(_ cell: Cell) { self.init(bytes: Bytes(cell)) }
}

extension Signature: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 { blob.bind(to: parameter) }
  package init(_ cell: Cell) { self.init(blob: Bytes(cell)) }
}

extension Timestamp: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 { millisecondsSince1970.bind(to: parameter) }
  package init(_ cell: Cell) { self.init(milliseconds: Int(cell)) }
}

extension SQLValue where Self: RawRepresentable<String> {
  package func bind(to parameter: Parameter) -> Int32 { rawValue.bind(to: parameter) }
  package init?(_ cell: Cell) { self.init(rawValue: String(cell)) }
}

extension PublicKey: SQLValue {
  package func bind(to parameter: Parameter) -> Int32 { description.bind(to: parameter) }
  package init?(_ cell: Cell) { self.init(String(cell)) }
}

extension ErrorCode: SQLValue {}
extension Role: SQLValue {}
extension ReviewState: SQLValue {}
extension Verdict.Status: SQLValue {}
extension ReportOperation.Kind: SQLValue {}

/// A value that is kept as JSON text.
package protocol StoredAsJSON: SQLValue, JSONConvertible {}

extension StoredAsJSON {
  package func bind(to parameter: Parameter) -> Int32 { json.description.bind(to: parameter) }

  package init?(_ cell: Cell) {
    guard let value = try? Self(json: JSONValue(parsing: Bytes(cell), envelope: 2)) else {
      return nil
    }
    self = value
  }
}

extension JSONValue: StoredAsJSON {}

extension FormSource: StoredAsJSON {}
