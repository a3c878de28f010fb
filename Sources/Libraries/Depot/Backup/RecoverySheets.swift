import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Makes the recovery sheet, and sees to it that no backup depends on one that nobody kept.
package struct RecoverySheets {
  let store: DepotStore
  let locks: StoreLocks
  let environment: Environment

  package func current() throws -> RecoverySheet? { try store.read { try $0.recoverySheet() } }

  /// Makes the first sheet, or replaces the present one. The code is kept nowhere.
  package func make() throws -> (code: RecoveryCode, warnings: [Warning]) {
    let code = RecoveryCode(random: environment.random)
    return (code, Self.warnings(on: try adopt(code)))
  }

  @discardableResult
  package func adopt(_ code: RecoveryCode) throws -> RecoverySheet {
    try locks.backingUp {
      try store.write { db in
        let sheet = RecoverySheet(
          code, made: environment.now(), isReplacement: try db.recoverySheet() != nil)
        try db.save(sheet)
        // The old sheet may be lost, and with it the way into every backup so far.
        if sheet.isReplacement { try db.stopCountingOnBackups() }
        return sheet
      }
    }
  }

  /// The sheet that a backup may be encrypted to. Its code is needed the first time.
  package func proven(by code: RecoveryCode?) throws -> RecoverySheet {
    guard var sheet = try current() else {
      throw SatchelError(.recoverySheetNeeded, Self.absence, remedy: .makeRecoverySheet)
    }
    if sheet.isProven { return sheet }
    guard let code else {
      throw SatchelError(
        .storeLocked,
        tr(
          "The first backup needs the code of the recovery sheet \(sheet.id), to show that it was kept."
        ),
        remedy: .giveRecoveryCode)
    }
    try code.check(againstSheet: sheet.id)
    sheet.isProven = true
    try store.write { try $0.save(sheet) }
    return sheet
  }

  static func warnings(on sheet: RecoverySheet?) -> [Warning] {
    guard let sheet else {
      return [Warning(.recoverySheetNeeded, absence, remedy: .makeRecoverySheet)]
    }
    guard sheet.isReplacement, !sheet.isProven else { return [] }
    let problem = tr(
      "The recovery sheet was replaced. Each backup opens only with the old one until it is made again."
    )
    return [Warning(.recoverySheetNeeded, problem, remedy: .backUp)]
  }

  private static var absence: String {
    tr("This depot has no recovery sheet, which its backups need.")
  }
}
