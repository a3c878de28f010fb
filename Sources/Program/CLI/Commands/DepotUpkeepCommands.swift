import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform

/// Keeping the depot sound.
enum DepotUpkeepCommands {
  static let all = [status, check, backup, restore, erase]

  private static let onlyNew = Option(
    "--new", "Skip the signatures and photos that an earlier check has found whole")
  private static let despiteFaults = Option(
    "--despite-faults", "Restore a damaged backup all the same")

  private static let seal = Option(
    "--seal", "Seal the backup's keys with a passphrase. Later backups there stay sealed")
  private static let passphraseFile = Option(
    "--passphrase-file FILE",
    "The passphrase of the backup's keys (default: $SATCHEL_PASSPHRASE, then a prompt)")

  private static let erase = Command(
    "depot erase REPORT", "Erase a report's answers, files and reasons for good",
    options: [Option.reason.required, .by, .yes]
  ) { call in
    let erasures = try call.depot().erasures
    let id = try erasures.id(matching: call.arguments[0])
    let result = try call.confirming {
      try erasures.erase(id, by: call.clerk, reason: call[.reason], isConfirmed: $0)
    }
    return Outcome(result.json, warnings: result.warnings) { screen in
      screen.line(result.outcome)
      screen.line("Out of reach:")
      for place in result.outOfReach { screen.line("  \(place.message)") }
      screen.summary("The next receipts carry it out: `satchel depot receipts DIR`.")
    }
  }

  private static let backup = Command(
    "depot backup DIR", "Copy the depot, keys included; later runs copy only new photos",
    options: [seal, passphraseFile]
  ) { call in
    let depot = try call.depot()
    var passphrase: String?
    if call.has(seal) || call.has(passphraseFile) {
      passphrase = try call.passphrase(
        isNew: !BackupKeys(inBackup: call.paths[0], call.environment).areSealed)
      guard passphrase != nil else { throw call.command.misuse("Sealing needs a passphrase.") }
    }
    let result = try depot.backups.backUp(
      to: call.paths[0], sealingKeysBy: passphrase.map { try PassphraseSeal($0) })
    let isWhole = result.warnings.allSatisfy { $0.code == .sameDisk }
    return Outcome(result.json, warnings: result.warnings, status: isWhole ? 0 : 3) { screen in
      screen.summary(
        "Backed up to \(result.path): the database and \(result.photos.counted("photo")), \(result.photosCopied.grouped) of them new."
      )
      screen.summary(
        result.areKeysSealed
          ? "Its keys are sealed, and nothing restores it without the passphrase. Its reports can be read, so keep it locked away."
          : "The backup holds the depot's secret keys, which --seal protects. Keep it locked away, in another building."
      )
    }
  }

  private static let restore = Command(
    "depot restore DIR", "Check a backup, and make a new store from it",
    options: [despiteFaults, passphraseFile]
  ) { call in
    let isSealed = BackupKeys(inBackup: call.paths[0], call.environment).areSealed
    let seal = try isSealed ? call.passphrase(isNew: false).map { try PassphraseSeal($0) } : nil
    let (depot, check) = try DepotCreator(in: call.storeFolder(), environment: call.environment)
      .restore(from: call.paths[0], despiteFaults: call.has(despiteFaults), openingKeysBy: seal)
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

  private static let status = Command(
    "depot status", "Say who is quiet, which photos are missing and what needs a decision"
  ) { call in
    let depot = try call.depot()
    let status = try depot.overview.status()
    let owed = try depot.overview.accountsOwedNews()
    let archives = try depot.shipper.archives()
    return Outcome(
      status.json.adding(
        .record(["depotId": depot.id, "name": depot.name, "newsFor": owed, "archives": archives])),
      warnings: status.warnings
    ) { screen in
      func count(_ number: Int, _ command: String) -> String {
        number == 0 ? "0" : "\(number.grouped) (`satchel depot \(command)`)"
      }
      screen.facts([
        "Depot": depot.name, "Reports": status.reports.grouped,
        "Open assignments": status.openAssignments.grouped,
        "Waiting for a decision": count(status.awaitingDecision, "review"),
        "Unknown devices": count(status.waiting.count, "review"),
        "Photos missing": count(status.missingPhotoCount, "reports --missing-photos"),
        "Devices":
          "\(status.devices.count { !$0.isRevoked }) in use, \(status.quietDevices.count) of them quiet",
        "Quiet, never heard": status.neverHeard.isEmpty
          ? nil : status.neverHeard.joined(separator: ", "),
        "Invited, not yet heard": status.openInvites.isEmpty
          ? nil : Set(status.openInvites.map(\.account)).sorted().joined(separator: ", "),
        "News to carry": owed.isEmpty
          ? nil : "for \(owed.joined(separator: ", ")) (`satchel depot receipts DIR`)",
        "Head office": archives.isEmpty ? nil : archives.map(\.sentence).joined(separator: " "),
        "Last backup": status.lastBackup?.readable ?? "never",
        "Last time-stamp": status.lastStamp?.readable ?? "never",
      ])
      DepotPeopleCommands.advise(on: status.devices, screen)
    }
  }

  private static let check = Command(
    "depot check", "Check the database, the ledger, and every signature and photo",
    options: [onlyNew]
  ) { call in
    Outcome(try call.depot().checker.check(call.has(onlyNew) ? .whatIsNew : .everything))
  }
}

extension Outcome {
  init(_ result: CheckResult) {
    self.init(result.json, status: result.faults.isEmpty ? 0 : 1) { screen in
      screen.faults(result.faults)
      let verdict = result.faults.isEmpty ? "no faults" : result.faults.count.counted("fault")
      screen.summary(
        "Checked \(result.operations.counted("operation")) and \(result.photos.counted("photo")): \(verdict)."
      )
    }
  }
}
