import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// The way to a device's records. All its SQL is in `Queries/`, as methods of the two kinds of
/// transaction, so the type of a `db` says whether code can write.
struct DeviceStore {
  private let database: Database
  private let locks: StoreLocks
  private let sealer: Sealer
  private let folder: Path
  var forms: FormRunner

  init(_ home: Store, dataKey: AgeIdentity?) {
    database = home.database
    locks = home.locks
    folder = home.folder
    forms = FormRunner(cache: home.environment.forms)
    sealer = Sealer(dataKey: dataKey, random: home.environment.random)
  }

  /// Reads one consistent state, and waits for no writer.
  func read<Value>(_ body: (DeviceReadTransaction) throws -> Value) throws -> Value {
    try database.read { try body(checked(DeviceReadTransaction($0, sealer, forms))) }
  }

  /// Reads while all writers are kept out.
  func readExclusively<Value>(_ body: (DeviceReadTransaction) throws -> Value) throws -> Value {
    try database.readExclusively { try body(checked(DeviceReadTransaction($0, sealer, forms))) }
  }

  func write<Value>(_ body: (DeviceWriteTransaction) throws -> Value) throws -> Value {
    try database.write { writer in
      let db = try checked(DeviceWriteTransaction(writer, sealer, forms))
      let value = try body(db)
      try db.refreshEntities()
      return value
    }
  }

  /// Another process may have locked the store since this one opened it.
  private func checked<Transaction: DeviceReadTransaction>(_ db: Transaction) throws -> Transaction
  {
    guard try sealer.hasKey || !db.wasSealedLater() else { throw SatchelError.locked(folder) }
    return db
  }

  func rewrite() throws { try database.rewrite() }

  /// Lets one long job at a time move files in or out, while edits go on beside it.
  func transferring<Value>(_ body: () throws -> Value) throws -> Value {
    try locks.transferring(body)
  }

  /// The same, for a job that leads to freeing room, and so must work on a full disk.
  func transferringUsingReserve<Value>(_ body: () throws -> Value) throws -> Value {
    try locks.transferring { try database.usingReserve(body) }
  }
}

class DeviceReadTransaction {
  let reader: SQLReader
  let sealer: Sealer
  let forms: FormRunner

  fileprivate init(_ reader: SQLReader, _ sealer: Sealer, _ forms: FormRunner) {
    self.reader = reader
    self.sealer = sealer
    self.forms = forms
  }
}

final class DeviceWriteTransaction: DeviceReadTransaction {
  let writer: SQLWriter

  fileprivate init(_ writer: SQLWriter, _ sealer: Sealer, _ forms: FormRunner) {
    self.writer = writer
    super.init(writer, sealer, forms)
  }
}
