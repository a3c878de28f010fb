import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform
import SatchelProcess

/// The recovery sheet, backups, and the way back from one.
enum BackupCommands {
  static let all = [newSheet, backup, restore]

  private static let codeFile = Option(
    "--recovery-code-file FILE",
    "The recovery sheet's code (default: $SATCHEL_RECOVERY_CODE, then a prompt)")
  private static let unencrypted = Option(
    "--unencrypted", "Write it in the clear, for a disk that is encrypted already")
  private static let despiteFaults = Option(
    "--despite-faults", "Restore a damaged backup all the same")
  private static let passphraseFile = Option(
    "--passphrase-file FILE",
    "For a backup whose keys 1.1 sealed (default: $SATCHEL_PASSPHRASE, then a prompt)")

  private static let newSheet = Command(
    "depot recovery new", "Make a recovery sheet, or replace one that is lost"
  ) { call in
    let (code, warnings) = try call.depot().sheets.make()
    return Outcome(fields(ofSheet: code), warnings: warnings) { draw(sheet: code, on: $0) }
  }

  static func fields(ofSheet code: RecoveryCode) -> JSONValue {
    .record([
      "recoveryCode": code.description, "recoverySheet": code.sheetID,
      "recoveryIdentity": code.identity.file.text.trimmed,
    ])
  }

  static func draw(sheet code: RecoveryCode, on screen: Screen) {
    screen.line("Recovery sheet: \(code.sheetID)")
    screen.line("Recovery code: \(code)", isBold: true)
    screen.line("The same for `age`: \(code.identity.file.text.trimmed)")
    screen.summary(
      "Write this down now: it is not shown again, and no backup opens without it. Lock it away, apart from this computer and from the backups."
    )
  }

  private static let backup = Command(
    "depot backup DIR", "Write an encrypted copy of the depot; later runs copy only new photos",
    options: [codeFile, unencrypted]
  ) { call in
    let depot = try call.depot()
    let isEncrypted = !call.has(unencrypted)
    let needsCode = try isEncrypted && depot.sheets.current()?.isProven == false
    let result = try depot.backups.backUp(
      to: call.paths[0], isEncrypted: isEncrypted, code: needsCode ? recoveryCode(call) : nil)
    let isSafe = result.warnings.allSatisfy { $0.code == .tracesMayRemain }
    return Outcome(result.json, warnings: result.warnings, status: isSafe ? 0 : 3) { screen in
      screen.summary(
        "Backed up to \(result.path): the database and \(result.photos.counted("photo")), \(result.photosCopied.grouped) of them new."
      )
      screen.summary(
        isEncrypted
          ? "It is encrypted, and the recovery sheet opens it. Keep it in another building, and apart from the sheet."
          : "It holds every report and the depot's secret keys in the clear. Keep it locked away, in another building."
      )
    }
  }

  private static let restore = Command(
    "depot restore DIR", "Check a backup, and make a new store from it",
    options: [codeFile, despiteFaults, passphraseFile]
  ) { call in
    let secret = BackupFolder(call.paths[0], call.environment).secret
    let code = secret == .recoveryCode ? try recoveryCode(call) : nil
    let passphrase = secret == .passphrase ? try call.passphrase(isNew: false) : nil
    let (depot, check) = try DepotCreator(in: call.storeFolder(), environment: call.environment)
      .restore(
        from: call.paths[0], despiteFaults: call.has(despiteFaults), code: code,
        passphrase: passphrase.map { try PassphraseSeal($0) })
    let json = check.json.adding(
      .record([
        "depotId": depot.id, "fingerprint": depot.signingKey.fingerprint, "store": depot.folder,
      ]))
    let warnings = try depot.disk.warnings() + [DepotCreator.erasureWarning]
    return Outcome(json, warnings: warnings, status: check.faults.isEmpty ? 0 : 3) { screen in
      screen.faults(check.faults)
      screen.summary(
        "Restored \"\(depot.name)\" to \(depot.folder), with \(check.operations.counted("operation")) and \(check.photos.counted("photo")) checked."
      )
      screen.summary(
        "Point $SATCHEL_DEPOT at it, or move it into place. Devices send again what came after the backup. Decisions, reviews, forms, assignments, tokens and revocations since then must be made again."
      )
    }
  }

  /// Nil if none was given and nobody is there to ask.
  private static func recoveryCode(_ call: Invocation) throws -> RecoveryCode? {
    let saved = try call[codeFile].map { try call.withFile($0) { try $0.secretText().text } }
    let given = [saved, Variables.text("SATCHEL_RECOVERY_CODE")].compactMap { $0 }
    var typed = given.first { !$0.trimmed.isEmpty }
    if typed == nil, call.canPrompt { typed = try Terminal.ask("The recovery code: ") }
    return try typed.flatMap { $0.trimmed.isEmpty ? nil : try RecoveryCode(typed: $0) }
  }
}
