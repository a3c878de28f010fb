import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Makes the recovery sheet, and sees to it that no backup depends on one that nobody kept.
package struct RecoverySheets {
  let store: DepotStore
  let identity: DepotIdentity
  let locks: StoreLocks
  let environment: Environment

  package func current() throws -> RecoverySheet? { try store.read { try $0.recoverySheet() } }

  /// Makes the first sheet, or replaces the present one. The code is kept nowhere.
  ///
  /// - Parameter former: The present sheet's code, unless it is lost. Devices and archives then
  ///   follow by themselves.
  package func make(after former: RecoveryCode? = nil) throws -> (
    code: RecoveryCode, warnings: [Warning]
  ) {
    let code = RecoveryCode(random: environment.random)
    let sheet = try adopt(code, after: former)
    let isUnvouched = sheet.isReplacement && former == nil
    return (code, Self.warnings(on: sheet) + (isUnvouched ? [Self.lostSheetWarning] : []))
  }

  @discardableResult
  package func adopt(_ code: RecoveryCode, after former: RecoveryCode? = nil) throws
    -> RecoverySheet
  {
    try locks.backingUp {
      try store.write { db in
        let present = try db.recoverySheet()
        let voucher = present == nil ? nil : former
        if let present, let voucher {
          guard try db.lostKeyChanges().isEmpty else { throw LostKeyChanges.outdated }
          try voucher.check(against: present.keys)
        }
        let sheet = RecoverySheet(code, made: environment.now(), isReplacement: present != nil)
        try db.save(sheet)
        try Ledger(db, environment).announce(
          identity.keys, and: sheet.keys, of: identity.id, vouchedBy: voucher, in: db)
        // The old sheet may be lost, and with it the way into every backup so far.
        if sheet.isReplacement { try db.stopCountingOnBackups() }
        return sheet
      }
    }
  }

  /// Fails unless it is that of the present sheet.
  package func check(_ code: RecoveryCode) throws {
    guard let sheet = try current() else { throw Self.absence }
    try code.check(against: sheet.keys)
  }

  /// The sheet that a backup may be encrypted to. Its code is needed the first time.
  package func proven(by code: RecoveryCode?) throws -> RecoverySheet {
    guard var sheet = try current() else { throw Self.absence }
    if sheet.isProven { return sheet }
    guard let code else {
      throw SatchelError(
        .storeLocked,
        tr(
          "The first backup needs the code of the recovery sheet \(sheet.id), to show that it was kept."
        ),
        remedy: .giveRecoveryCode)
    }
    try code.check(against: sheet.keys)
    sheet.isProven = true
    try store.write { try $0.save(sheet) }
    return sheet
  }

  static func warnings(on sheet: RecoverySheet?) -> [Warning] {
    guard let sheet else {
      return [Warning(.recoverySheetNeeded, absence.message, remedy: .makeRecoverySheet)]
    }
    guard sheet.isReplacement, !sheet.isProven else { return [] }
    let problem = tr(
      "The recovery sheet was replaced. Each backup opens only with the old one until it is made again."
    )
    return [Warning(.recoverySheetNeeded, problem, remedy: .backUp)]
  }

  static var absence: SatchelError {
    SatchelError(
      .recoverySheetNeeded, tr("This depot has no recovery sheet, which its backups need."),
      remedy: .makeRecoverySheet)
  }

  private static var lostSheetWarning: Warning {
    Warning(
      .recoverySheetNeeded,
      tr(
        "Devices and head offices still trust the old sheet. They work as before, but would not follow a change of the depot's keys."
      ),
      remedy: .advice(
        tr(
          "Have each device rejoin from a new invite, and each head office trust this depot again.")
      ))
  }
}
