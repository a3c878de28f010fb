import SatchelCore

/// The way to the archive's records. Its SQL is in `Queries/`, as methods of the two kinds of
/// transaction, so the type of a `db` says whether code can write.
struct ArchiveStore {
  let database: any ArchiveDatabase
  var forms: FormRunner

  func read<Value>(_ body: (ArchiveReadTransaction) throws -> Value) throws -> Value {
    try database.read { try body(ArchiveReadTransaction($0, forms)) }
  }

  func write<Value>(_ body: (ArchiveWriteTransaction) throws -> Value) throws -> Value {
    try database.write { try body(ArchiveWriteTransaction($0, forms)) }
  }

  /// Waits until nobody else is working on a depot, and hands `body` its record as it then is.
  func holding<Value>(_ id: PartyID, _ body: (TrustedDepot) throws -> Value) throws -> Value {
    try database.holding(depot: id) {
      guard let depot = try read({ try $0.depot(id) }) else {
        throw SatchelError.storeDamaged("the depot \(id.short) is missing.")
      }
      return try body(depot)
    }
  }
}

class ArchiveReadTransaction {
  let sql: any ArchiveSQL
  let forms: FormRunner

  fileprivate init(_ sql: any ArchiveSQL, _ forms: FormRunner) {
    self.sql = sql
    self.forms = forms
  }
}

final class ArchiveWriteTransaction: ArchiveReadTransaction {}
