import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Gives the depot new keys, in the name of its recovery sheet (K1).
struct KeyReplacer {
  let store: DepotStore
  let identity: DepotIdentity
  let files: KeyFiles
  let locks: StoreLocks
  let environment: Environment

  /// Returns what a person must still do.
  func replace(by typed: RecoveryCode?) throws -> [Warning] {
    try locks.backingUp {
      try locks.transferring {
        let code = try store.read { try checked(typed, $0) }
        // An earlier change may have been cut short.
        try files.install(identity.keys)
        let keys = KeyPair(random: environment.random, replacing: identity.keys)
        try files.stage(keys)
        let warnings = try store.write { try record(keys, by: code, $0) }
        try files.install(keys)
        return warnings
      }
    }
  }

  private func checked(_ code: RecoveryCode?, _ db: DepotReadTransaction) throws -> RecoveryCode {
    guard let sheet = try db.lostKeyChanges().last?.sheet ?? db.recoverySheet()?.keys else {
      throw RecoverySheets.absence
    }
    guard let code else {
      throw SatchelError(
        .storeLocked, tr("Only the recovery sheet \(sheet.id) can replace the depot's keys."),
        remedy: .giveRecoveryCode)
    }
    try code.check(against: sheet)
    return code
  }

  private func record(_ keys: KeyPair, by code: RecoveryCode, _ db: DepotWriteTransaction) throws
    -> [Warning]
  {
    let ledger = try Ledger(db, environment)
    let present = try db.recoverySheet()
    var sheet =
      present?.keys == SheetKeys(code)
      ? present : RecoverySheet(code, made: ledger.time, isReplacement: true)
    sheet?.isProven = true
    try sheet.map(db.save)
    let entry = try ledger.announce(
      keys, and: SheetKeys(code), of: identity.id, vouchedBy: code, in: db)
    try db.save(replacementKey: keys.signing.publicKey, entry: entry)
    try db.close(.theft)

    // Each pins the old keys.
    let invites = try db.openInvites()
    try invites.forEach(AccountEditor(db, ledger).cancel(invite:))
    let devices = try db.devices().filter { !$0.isKeyless }
    for var device in devices {
      device.contact.doubtCheckpoints()
      try db.save(device)
    }
    let changes = try db.keyChanges()
    let stranded = devices.filter { !$0.isRevoked && $0.keyStanding(among: changes) == .stranded }
    return [
      Self.backupWarning, Self.warning(onCancelled: invites.map(\.account)),
      Self.warning(onStranded: stranded.map(\.account)),
    ].compactMap { $0 }
  }

  static var backupWarning: Warning {
    Warning(
      .notBackedUp,
      tr("No backup has the depot's new keys yet, and the old keys open those there are."),
      remedy: .backUp)
  }

  private static func warning(onCancelled accounts: [String]) -> Warning? {
    guard !accounts.isEmpty else { return nil }
    let list = accounts.joined(separator: ", ").abridged(to: 2000)
    return Warning(
      .keysReplaced, tr("These unused invites are cancelled: \(list)."),
      remedy: .advice(
        tr(
          "Write new ones. A device that has already started from one will wait for your approval.")
      ))
  }

  private static func warning(onStranded accounts: [String]) -> Warning? {
    guard !accounts.isEmpty else { return nil }
    let list = accounts.joined(separator: ", ").abridged(to: 2000)
    return Warning(
      .keysReplaced, tr("These trust another recovery sheet, and will not follow: \(list)."),
      remedy: .advice(tr("Write each a new invite, and have it rejoin.")))
  }
}

extension Ledger {
  /// Enters the keys and the sheet that hold from now on, and returns the entry's position.
  @discardableResult
  func announce(
    _ keys: KeyPair, and sheet: SheetKeys, of depot: PartyID, vouchedBy code: RecoveryCode?,
    in db: DepotWriteTransaction
  ) throws -> Int {
    let highest = try (db.keyChanges() + db.lostKeyChanges()).map(\.number).max() ?? 0
    let change = KeyChange(
      number: highest + 1, of: depot, to: keys, sheet: sheet, after: checkpoint, vouchedBy: code)
    try db.append(change)
    return try append(.keys(change))
  }
}
