import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform
import SatchelProcess

/// Backups, and the way back from one.
enum BackupCommands {
  static let all = [backup, restore, notStolen, devicesAreRight]

  private static let unencrypted = Option(
    "--unencrypted", "Write it in the clear, for a disk that is encrypted already")
  private static let despiteFaults = Option(
    "--despite-faults", "Restore a damaged backup all the same")
  private static let passphraseFile = Option(
    "--passphrase-file FILE",
    "For a backup whose keys 1.1 sealed (default: $SATCHEL_PASSPHRASE, then a prompt)")

  private static let backup = Command(
    "depot backup DIR", "Write an encrypted copy of the depot; later runs copy only new photos",
    options: [.recoveryCodeFile, unencrypted]
  ) { call in
    let depot = try call.depot()
    let isEncrypted = !call.has(unencrypted)
    let needsCode = try isEncrypted && depot.sheets.current()?.isProven == false
    let result = try depot.backups.backUp(
      to: call.paths[0], isEncrypted: isEncrypted, code: needsCode ? call.recoveryCode() : nil)
    let isSafe = result.warnings.allSatisfy { $0.code == .tracesMayRemain }
    return Outcome(result.json, warnings: result.warnings, status: isSafe ? 0 : 3) { screen in
      screen.summary(
        "Backed up to \(result.path): the database and \(result.photos.counted("file")), \(result.photosCopied.grouped) of them new."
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
    options: [.recoveryCodeFile, despiteFaults, passphraseFile]
  ) { call in
    let secret = BackupFolder(call.paths[0], call.environment).secret
    let code = secret == .recoveryCode ? try call.recoveryCode() : nil
    let passphrase = secret == .passphrase ? try call.passphrase(isNew: false) : nil
    let (depot, check, backedUp) = try DepotCreator(
      in: call.storeFolder(), environment: call.environment
    )
    .restore(
      from: call.paths[0], despiteFaults: call.has(despiteFaults), code: code,
      passphrase: passphrase.map { try PassphraseSeal($0) })
    let formerKey = depot.signingKey
    let afterTheft = try askAboutTheft(depot, code: code, call)
    let afterRevoking = try askAboutRevocations(depot, call)
    let json = check.json.adding(
      .record([
        "depotId": depot.id, "fingerprint": depot.signingKey.fingerprint, "store": depot.folder,
        "backedUp": backedUp,
      ]))
    let warnings =
      try depot.disk.warnings() + [DepotCreator.erasureWarning] + afterTheft + afterRevoking
      + depot.questions.open().map(\.warning)
    return Outcome(json, warnings: warnings, status: check.faults.isEmpty ? 0 : 3) { screen in
      screen.faults(check.faults)
      screen.summary(
        "Restored \"\(depot.name)\" to \(depot.folder), with \(check.operations.counted("signed version")) and \(check.photos.counted("file")) checked."
      )
      if depot.signingKey != formerKey { KeyCommands.tellOfNewKeys(of: depot, on: screen) }
      screen.summary(DepotCreator.loss(since: backedUp))
      guard call.has(.store) else { return }
      screen.summary("Point $SATCHEL_DEPOT at it, or move it into place.")
    }
  }

  private static let devicesAreRight = confirming(
    .revocations, as: "devices", "After a restore, say that all who should be are revoked",
    summary: "The list of devices is confirmed.")
  private static let notStolen = confirming(
    .theft, as: "not-stolen", "After a restore, say that nobody else has the old computer",
    summary: "The depot keeps its keys.")

  private static func confirming(
    _ question: RestoreQuestion, as word: String, _ help: String, summary: String
  ) -> Command {
    Command("depot confirm \(word)", help) { call in
      let questions = try call.depot().questions
      try questions.close(question)
      return Outcome(.record(["openQuestions": try questions.open()]), summary: summary)
    }
  }

  /// Revokes each that a person names, if one is there.
  private static func askAboutRevocations(_ depot: DepotEngine, _ call: Invocation) throws
    -> [Warning]
  {
    guard call.canPrompt, try depot.questions.open().contains(.revocations) else { return [] }
    let devices = try depot.devices.all().filter { !$0.isRevoked }
    let list = devices.map { Screen.safe("  \($0.id.short)  \($0.account)") }
    var prompt = (list + [RestoreQuestion.revocations.words]).joined(separator: "\n") + "\n"
    var warnings: [Warning] = []
    while true {
      let typed = try Terminal.ask(prompt + "Name one to revoke, or type no or later: ").trimmed
      if typed.folded == "no" { try depot.questions.close(.revocations) }
      if ["no", "later", ""].contains(typed.folded) { return warnings }
      do {
        _ = try depot.accounts.revoke(typed)
        warnings = [Accounts.backupWarning]
        prompt = "It is revoked. Any other? "
      } catch let error as SatchelError { prompt = Screen.safe(error.message) + " " }
    }
  }

  /// Replaces the keys if a person is there, and says that the old computer was stolen.
  private static func askAboutTheft(_ depot: DepotEngine, code: RecoveryCode?, _ call: Invocation)
    throws -> [Warning]
  {
    guard call.canPrompt else { return [] }
    switch try Terminal.ask("\(RestoreQuestion.theft.words) [yes/no/later] ").folded {
    case "y", "yes":
      // The restore stands, whatever becomes of this.
      do { return try depot.replaceKeys(by: code ?? call.recoveryCode()) } catch let error
        as SatchelError
      {
        return [Warning(error)]
      }
    case "n", "no": try depot.questions.close(.theft)
    default: break
    }
    return []
  }
}
