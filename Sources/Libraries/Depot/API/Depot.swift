@_exported import SatchelCore
import SatchelCrypto
import SatchelPlatform

@_exported import struct SatchelFormat.TableFormat

/// The authority: it judges the work that devices send, and keeps the record.
///
/// Every call runs on a thread of its own, so any number of tasks and processes may use a store at
/// once. What a call changes is durable when it returns. Failures are `SatchelError`. If its task is
/// cancelled, a call that takes `progress` stops at a safe point and throws `CancellationError`. It
/// loses no work, and keeps what it had finished.
public final class Depot: Sendable {
  /// The ID by which devices know it.
  public let id: PartyID
  /// What devices and evidence packages call it.
  public let name: String
  /// The OpenSSH fingerprint of its signing key when it was opened, which an auditor needs.
  public let fingerprint: String
  package let engines: EnginePool<DepotEngine>

  private init(_ engine: DepotEngine, _ capabilities: [Capability]) {
    id = engine.id
    name = engine.name
    fingerprint = engine.signingKey.fingerprint
    engines = EnginePool { [folder = engine.folder] in
      try DepotEngine(opening: folder, environment: $0).equipped(with: capabilities)
    } isCurrent: {
      $0.isCurrent
    }
  }

  /// Makes a depot with new keys, in a new or empty folder on a local disk.
  ///
  /// - Throws: `alreadyExists` if the folder holds anything.
  public static func create(in folder: String, name: String, capabilities: [Capability] = [])
    async throws -> Depot
  {
    try await runBlocking {
      Depot(try DepotCreator(in: Path(folder), environment: $0).create(name: name), capabilities)
    }
  }

  /// Opens a store that `create` or `satchel depot init` made.
  ///
  /// - Throws: `storeMissing`, or `formatTooNew` if a later release has changed it.
  public static func open(_ folder: String, capabilities: [Capability] = []) async throws -> Depot {
    try await runBlocking {
      Depot(try DepotEngine(opening: Path(folder), environment: $0), capabilities)
    }
  }

  /// Checks all of a backup, and makes a store from it in a new or empty folder. A report that was
  /// erased after the backup is back, until its device returns the notice of the erasure.
  ///
  /// - Parameters:
  ///   - backup: The backup's folder.
  ///   - folder: Where the store goes.
  ///   - recoveryCode: The code on the recovery sheet, if the backup is encrypted.
  ///   - capabilities: As for opening a store.
  ///   - progress: Is told how far it has come.
  ///   - warn: Is told what the person should know, such as that an erasure may be undone.
  /// - Throws: `storeDamaged`, with each fault, if the backup is not whole, or `storeLocked` or
  ///   `codeIncorrect` if it does not open.
  public static func restore(
    from backup: String, to folder: String, recoveryCode: String? = nil,
    capabilities: [Capability] = [],
    progress: ProgressHandler? = nil, warn: (Warning) -> Void = { _ in }
  ) async throws -> Depot {
    let (depot, warnings) = try await runBlocking(progress) {
      let restored = try DepotCreator(in: Path(folder), environment: $0).restore(
        from: Path(backup), code: recoveryCode.map(RecoveryCode.init(typed:)))
      let lacking = restored.check.faults.map { Warning(.storeDamaged, "\($0)") }
      let warnings =
        try restored.depot.disk.warnings() + [DepotCreator.erasureWarning] + lacking
        + restored.depot.questions.open().map(\.warning)
      return (Depot(restored.depot, capabilities), warnings)
    }
    warnings.forEach(warn)
    return depot
  }

  /// Imports every bundle in these folders or files, and writes a receipt for each device heard
  /// from. A file that is refused is named in the result, and blocks no other. If it is cancelled, the
  /// bundles that were done stay imported, and importing them again writes their receipts. Receipts
  /// from a head office are taken too.
  ///
  /// - Parameters:
  ///   - media: The places to search, with all that is below them.
  ///   - receiptFolder: Where the receipts go. By default they go beside the bundles.
  ///   - recoveryCode: After a restore, opens what a head office sends back.
  ///   - progress: Is told how far it has come.
  @discardableResult
  public func importBundles(
    from media: [String], receiptFolder: String? = nil, recoveryCode: String? = nil,
    progress: ProgressHandler? = nil
  ) async throws -> ImportResult {
    let options = ImportOptions(receipts: receiptFolder.map { .on(Path($0)) } ?? .besideBundles)
    return try await engines.run(progress) {
      engine in
      defer { _ = engine.alsoOpening(with: nil) }
      return try engine.alsoOpening(with: recoveryCode.map(RecoveryCode.init(typed:))).importer
        .importBundles(under: media.map(Path.init(_:)), options: options)
    }
  }

  /// Writes a receipt for every device with keys that has been heard from, to carry news outward.
  @discardableResult
  public func writeReceipts(to medium: String, progress: ProgressHandler? = nil) async throws
    -> WrittenReceipts
  {
    try await engines.run(progress) { try $0.receipts.write(to: Path(medium)) }
  }

  /// Returns what the depot's keeper must see to, such as a recovery sheet or a backup that is lacking.
  public func warnings() async throws -> [Warning] {
    try await engines.run { try $0.overview.status().warnings }
  }

  /// Returns the ID that is printed on the recovery sheet in use, or nil if there is none yet.
  public func recoverySheetID() async throws -> String? {
    try await engines.run { try $0.sheets.current()?.id }
  }

  /// Makes the recovery sheet that backups are encrypted to, or replaces it, and returns its code.
  /// Have a person write that down: it is kept nowhere, and no backup opens without it.
  ///
  /// - Parameter formerCode: The present sheet's, unless it is lost. Devices then follow by themselves.
  public func makeRecoverySheet(after formerCode: String? = nil) async throws -> String {
    try await engines.run {
      try $0.sheets.make(after: formerCode.map(RecoveryCode.init(typed:))).code.description
    }
  }

  /// Answers what a restore has asked: nobody else has the old computer, or its keys are replaced, and
  /// all who should be are revoked.
  public func confirmRestore() async throws {
    try await engines.run { try RestoreQuestion.allCases.forEach($0.questions.close) }
  }

  /// Gives the depot new keys, as after a theft, and returns their fingerprint with what a person must
  /// still do. Devices and archives follow with their next file, and then refuse the old keys.
  ///
  /// - Throws: `codeIncorrect` unless the code is that of its recovery sheet.
  public func replaceKeys(recoveryCode: String) async throws -> (
    fingerprint: String, warnings: [Warning]
  ) {
    try await engines.run { engine in
      let warnings = try engine.replaceKeys(by: RecoveryCode(typed: recoveryCode))
      return (engine.signingKey.fingerprint, warnings)
    }
  }

  /// Copies the depot, secret keys included, into a new folder or over its earlier backup.
  ///
  /// - Parameters:
  ///   - folder: On another disk.
  ///   - recoveryCode: The first backup for a sheet takes its code, as proof that it was kept.
  ///   - encrypted: False is for a disk that is encrypted already.
  ///   - progress: Is told how far it has come.
  /// - Throws: `recoverySheetNeeded` if there is no sheet, or `storeLocked` if its code is needed.
  @discardableResult
  public func backUp(
    to folder: String, recoveryCode: String? = nil, encrypted: Bool = true,
    progress: ProgressHandler? = nil
  ) async throws -> BackupResult {
    try await engines.run(progress) {
      try $0.backups.backUp(
        to: Path(folder), isEncrypted: encrypted, code: recoveryCode.map(RecoveryCode.init(typed:)))
    }
  }

  /// Checks the database, the ledger and every signature and photo, and lists each fault. The next
  /// receipts ask again for a photo that has been corrupted.
  public func check(progress: ProgressHandler? = nil) async throws -> CheckResult {
    try await engines.run(progress) { try $0.checker.check() }
  }
}
