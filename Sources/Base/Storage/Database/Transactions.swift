/// The only way to a store's records. Transactions do not nest: code that runs inside one is
/// handed it.
package protocol Transactions {
  /// Reads one consistent state, and waits for no writer.
  func read<Value>(_ body: (SQLReader) throws -> Value) throws -> Value
  /// Commits durably if `body` returns, and undoes it all if it throws.
  func write<Value>(_ body: (SQLWriter) throws -> Value) throws -> Value
  /// Lets `body` read and write as usual, and then undoes all that it did.
  func dryRun<Value>(_ body: (any Transactions) throws -> Value) throws -> Value

  /// Writes all the records anew, so that nothing of a deleted one is left in any file.
  func rewrite() throws
}

/// Runs every transaction inside one that will never commit.
struct DryRun: Transactions {
  let enclosing: SQLWriter

  func read<Value>(_ body: (SQLReader) throws -> Value) throws -> Value { try body(enclosing) }
  func write<Value>(_ body: (SQLWriter) throws -> Value) throws -> Value { try body(enclosing) }
  func dryRun<Value>(_ body: (any Transactions) throws -> Value) throws -> Value { try body(self) }

  func rewrite() {}
}
