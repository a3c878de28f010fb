import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform

/// The depot's keys, and the recovery sheet that can replace them.
enum KeyCommands {
  static let all = [keys, replace, newSheet]

  private static let sheet = Option(
    "--sheet", "Print a sheet with the fingerprint, to sign and hand over")
  private static let formerCode = Option(
    "--recovery-code-file FILE",
    "The present sheet's code, unless it is lost (default: $SATCHEL_RECOVERY_CODE, then a prompt)")

  private static let keys = Command("depot keys", "Show the depot's public keys", options: [sheet])
  { call in
    let depot = try call.depot()
    return Outcome(fields(of: depot)) { [isSheet = call.has(sheet)] screen in
      if isSheet {
        screen.lines(EvidenceCommands.sheet(for: depot))
      } else {
        drawKeys(of: depot, on: screen)
      }
    }
  }

  private static let replace = Command(
    "depot keys replace", "Make new keys, so that a thief's copy of the depot is of no more use",
    options: [.recoveryCodeFile]
  ) { call in
    let depot = try call.depot()
    let warnings = try depot.replaceKeys(
      by: depot.sheets.current() == nil ? nil : call.recoveryCode())
    return Outcome(fields(of: depot), warnings: warnings) { screen in
      drawKeys(of: depot, on: screen)
      tellOfNewKeys(of: depot, on: screen)
    }
  }

  private static let newSheet = Command(
    "depot recovery new", "Make a recovery sheet, or replace the present one", options: [formerCode]
  ) { call in
    let sheets = try call.depot().sheets
    let former = try sheets.current().flatMap {
      try call.recoveryCode(asking: "The code of the sheet \($0.id), or nothing if it is lost: ")
    }
    let (code, warnings) = try sheets.make(after: former)
    return Outcome(fields(ofSheet: code), warnings: warnings) { draw(sheet: code, on: $0) }
  }

  static func fields(of depot: DepotEngine) -> JSONValue {
    .record([
      "depotId": depot.id, "name": depot.name, "fingerprint": depot.signingKey.fingerprint,
      "signingKey": depot.signingKey, "recipient": depot.recipient,
      "identityFile": depot.identityFile, "store": depot.folder,
    ])
  }

  private static func drawKeys(of depot: DepotEngine, on screen: Screen) {
    screen.facts([
      "Depot": depot.name, "ID": "\(depot.id)", "Fingerprint": depot.signingKey.fingerprint,
      "Signing key": "\(depot.signingKey)", "Recipient": "\(depot.recipient)",
      "Identity file": "\(depot.identityFile) (secret; opens bundles with `age -d -i`)",
    ])
  }

  static func tellOfNewKeys(of depot: DepotEngine, on screen: Screen) {
    screen.summary(
      "The keys are replaced. Each device and archive trusts the old ones until its next stick, so send one soon: `satchel depot receipts DIR`. Give your auditors the new fingerprint, \(depot.signingKey.fingerprint)."
    )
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

}
