import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Sums the depot up for the person who keeps it.
package struct DepotOverview {
  let store: DepotStore
  let disk: StoreDisk
  let environment: Environment

  /// It reads counters and small indexes only, so it is as quick at a million reports as at ten.
  package func status() throws -> DepotStatus {
    try store.read { db in
      let accounts = try db.accounts()
      let reports = accounts.reduce(0) { $0 + $1.reports }
      let backup = try db.lastBackupTime()
      var warnings = try disk.warnings()
      let settings = try db.settings()

      warnings += try db.openQuestions().map(\.warning) + keyWarnings(db)
      if reports > 0 { warnings += backupWarnings(backup, settings) }
      if let entry = try db.lastRevocation(), try !db.hasBackup(ofEntry: entry) {
        warnings.append(Accounts.backupWarning)
      }
      if try db.backupPlaces().isLatestOnSameDisk { warnings.append(Backups.sameDiskWarning) }
      if try db.owesRewrite() { warnings.append(Scrubber.owedWarning) }
      let archives = try db.archives()
      warnings += archives.compactMap(\.forkWarning) + archives.compactMap(\.refillWarning)
      warnings += try archives.compactMap { try $0.erasureWarning(db) }
      let devices = try db.devices()
      let heard = Set(devices.filter { $0.contact.lastHeard != nil }.map(\.account))
      return DepotStatus(
        reports: reports,
        openAssignments: try accounts.reduce(0) { try $0 + db.openAssignmentCount(of: $1.name) },
        awaitingDecision: try accounts.reduce(db.doubtedErasures().count + db.entityConflictCount())
        {
          try $0 + db.reviewCount(of: $1.name)
        },
        missingPhotoCount: try db.missingPhotoCount(),
        neverHeard: accounts.filter {
          $0.role == .inspector && !$0.isRevoked && !heard.contains($0.name)
        }.map(\.name),
        devices: try devices.map {
          try DeviceSummary($0, settings, now: environment.now(), db)
        },
        waiting: WaitingDevice.all(sending: try db.waitingBundles()),
        openInvites: try db.openInvites(), checkpoint: try db.checkpoint(),
        lastBackup: backup, lastStamp: try db.lastStampTime(),
        warnings: warnings)
    }
  }

  /// Or put back from a copy, as far as a head office can tell.
  package func wasRestored() throws -> Bool {
    try store.read {
      try !$0.restoreEntries().isEmpty || $0.archives().contains { $0.state.lostEntries > 0 }
    }
  }

  /// The accounts with a device for which there is news that no receipt has carried.
  package func accountsOwedNews() throws -> [String] {
    try store.read { db in
      let devices = try db.devices().filter { try $0.recipient != nil && hasNews(for: $0, db) }
      return Set(devices.map(\.account)).sorted()
    }
  }

  private func hasNews(for device: EnrolledDevice, _ db: DepotReadTransaction) throws -> Bool {
    guard let (length, owed) = try db.lastReceipt(to: device.id) else { return true }
    if let revocation = device.revokedEntry { return revocation >= length }
    let starts = NewsCursors(length: length, owed: owed)
    let lastChangeForAll = try max(db.settingsChanged(), db.keysReplacedAt() ?? 0)
    return try lastChangeForAll >= length
      || NewsKind.allCases.contains {
        try db.hasNews($0, for: device.account, device: device.id, from: starts[$0])
      }
  }

  private func keyWarnings(_ db: DepotReadTransaction) throws -> [Warning] {
    var warnings = RecoverySheets.warnings(on: try db.recoverySheet())
    if try !db.lostKeyChanges().isEmpty {
      warnings.append(Warning(.keysOutdated, LostKeyChanges.outdated.message, remedy: .replaceKeys))
    }
    if let entry = try db.keysReplacedAt(), try !db.hasBackup(ofEntry: entry) {
      warnings.append(KeyReplacer.backupWarning)
    }
    return warnings
  }

  private func backupWarnings(_ backup: Timestamp?, _ settings: Settings) -> [Warning] {
    let age = backup.map { environment.now().wholeDays(since: $0) }
    if let age, age < settings.retentionDays { return [] }
    let state =
      age.map { tr("The last backup is \($0, "day") old.") }
      ?? tr("This depot has never been backed up.")
    let problem =
      settings.retainUntilBackedUp
      ? tr("\(state) Devices keep each report until another disk or a head office holds it.")
      : tr("\(state) Devices keep confirmed reports for \(settings.retentionDays, "day").")
    return [Warning(.notBackedUp, problem, remedy: .backUp)]
  }
}
