import SatchelCore
import SatchelCrypto
import SatchelStorage

/// The way to the depot's records. All its SQL is in `Queries/`, as methods of the two kinds of
/// transaction, so the type of a `db` says whether code can write.
///
/// Nothing here adds to the ledger. A use case does that beside its change, through `Ledger`.
struct DepotStore {
  private let transactions: any Transactions
  var forms: FormRunner
  /// The key that this process signs with. Once another has replaced it, this one can do no more.
  var signingKey: PublicKey?

  init(_ transactions: any Transactions, forms: FormRunner) {
    self.transactions = transactions
    self.forms = forms
  }

  /// Reads one consistent state, and waits for no writer.
  func read<Value>(_ body: (DepotReadTransaction) throws -> Value) throws -> Value {
    try transactions.read { try body(checked(DepotReadTransaction($0, forms))) }
  }

  func write<Value>(_ body: (DepotWriteTransaction) throws -> Value) throws -> Value {
    try transactions.write { writer in
      let db = try checked(DepotWriteTransaction(writer, forms))
      let value = try body(db)
      try EntityKeeper(db: db).finish()
      return value
    }
  }

  func rewrite() throws { try transactions.rewrite() }

  /// Hands `body` this store, or in a dry run one whose changes are all undone at the end.
  func dryRun<Value>(if isDryRun: Bool, _ body: (DepotStore) throws -> Value) throws -> Value {
    try isDryRun ? transactions.dryRun { try body(DepotStore($0, forms: forms)) } : body(self)
  }

  private func checked<Transaction: DepotReadTransaction>(_ db: Transaction) throws -> Transaction {
    guard let signingKey, try !db.replacementKey().isNil(or: signingKey) else { return db }
    throw SatchelError(
      .depotUnavailable, tr("The depot's keys have just been replaced."), hint: tr("Try again."))
  }
}

class DepotReadTransaction {
  let reader: SQLReader
  let forms: FormRunner

  fileprivate init(_ reader: SQLReader, _ forms: FormRunner) {
    self.reader = reader
    self.forms = forms
  }
}

final class DepotWriteTransaction: DepotReadTransaction {
  let writer: SQLWriter
  var entityWork = EntityWork()

  fileprivate init(_ writer: SQLWriter, _ forms: FormRunner) {
    self.writer = writer
    super.init(writer, forms)
  }
}
