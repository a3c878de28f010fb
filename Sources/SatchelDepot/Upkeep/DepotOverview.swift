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
      let backup = try db.lastBackup()
      var warnings = try disk.warnings()
      let settings = try db.settings()
      let forms = try db.readableForms()
      if reports > 0 { warnings += backupWarnings(backup, retentionDays: settings.retentionDays) }
      if try db.backupPlaces().isLatestOnSameDisk { warnings.append(Backups.sameDiskWarning) }
      return DepotStatus(
        reports: reports,
        openAssignments: try accounts.reduce(0) { try $0 + db.openAssignmentCount(of: $1.name) },
        awaitingDecision: try accounts.reduce(0) { try $0 + db.reviewCount(of: $1.name) },
        missingPhotoCount: try db.missingPhotoCount(),
        devices: try db.devices().map {
          DeviceSummary($0, settings, forms: forms, now: environment.now())
        },
        waiting: WaitingDevice.all(sending: try db.waitingBundles()),
        openInvites: try db.openInvites(), checkpoint: try db.checkpoint(),
        lastBackup: backup?.time,
        warnings: warnings)
    }
  }

  private func backupWarnings(_ backup: ReceiptHeader.Backup?, retentionDays: Int) -> [Warning] {
    let age = backup.map { environment.now().wholeDays(since: $0.time) }
    if let age, age < retentionDays { return [] }
    let state =
      age.map { "The last backup is \($0.counted("day")) old." }
      ?? "This depot has never been backed up."
    let problem = "\(state) Devices keep confirmed reports for \(retentionDays.counted("day"))."
    return [Warning(.notBackedUp, problem, remedy: .backUp)]
  }
}
