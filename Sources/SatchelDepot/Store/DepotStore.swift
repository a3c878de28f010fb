import SatchelCore
import SatchelFormat
import SatchelStorage

/// All of the depot's SQL is in this type and its extensions, so another database could take
/// SQLite's place.
final class DepotStore {
  let base: Store
  private var isRehearsing = false

  init(_ base: Store) { self.base = base }

  var database: Database { base.database }

  /// One transaction, in which a change and its ledger entries commit together.
  func change<Value>(_ body: (Ledger) throws -> Value) throws -> Value {
    func run() throws -> Value { try body(Ledger(self, base.environment)) }
    return isRehearsing ? try run() : try base.write(run)
  }

  /// Undoes all the changes in `body` at its end, if `isOn`.
  func rehearsing<Value>(if isOn: Bool, _ body: () throws -> Value) throws -> Value {
    guard isOn else { return try body() }
    isRehearsing = true
    defer { isRehearsing = false }
    return try base.rehearse(body)
  }

  func read<Value>(_ body: () throws -> Value) throws -> Value { try base.read(body) }

  func settings() throws -> Settings { try base.required("settings") }
  func save(_ settings: Settings) throws { try base.set("settings", to: settings) }

  func lastBackup() throws -> ReceiptHeader.Backup? { try base.value("backup") }
  func save(_ backup: ReceiptHeader.Backup) throws { try base.set("backup", to: backup) }

  func backupPlaces() throws -> BackupPlaces { try base.value("backupPlaces") ?? BackupPlaces() }
  func save(_ places: BackupPlaces) throws { try base.set("backupPlaces", to: places) }

  /// For operations that the depot signs.
  func nextSequence() throws -> Int {
    let sequence = try (base.value("sequence") ?? 0) + 1
    try base.set("sequence", to: sequence)
    return sequence
  }
}
