import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Who has gone quiet, which photos are missing, and what waits for a decision.
package struct DepotStatus: Sendable, JSONRepresentable {
  package let reports: Int
  package let openAssignments: Int
  package let awaitingDecision: Int
  package let missingPhotoCount: Int
  package let devices: [DeviceSummary]
  package let waiting: [WaitingDevice]
  package let openInvites: [AccountToken]
  package let checkpoint: Checkpoint
  package let lastBackup: Timestamp?
  package let warnings: [Warning]

  package var quietDevices: [DeviceSummary] {
    devices.filter { $0.flags.contains { $0.code == "QUIET" } }
  }

  package var json: JSONValue {
    .record([
      "reports": reports, "openAssignments": openAssignments, "awaitingDecision": awaitingDecision,
      "photosMissing": missingPhotoCount, "devices": devices.count, "quiet": quietDevices,
      "flagged": devices.filter { !$0.flags.isEmpty }, "waiting": waiting,
      "openInvites": openInvites.map(\.asInvite),
      "checkpoint": checkpoint, "lastBackup": lastBackup, "warnings": warnings,
    ])
  }
}

extension DepotEngine {
  /// It reads counters and small indexes only, so it is as quick at a million reports as at ten.
  package func status() throws -> DepotStatus {
    try store.read {
      let accounts = try store.accounts()
      let reports = accounts.reduce(0) { $0 + $1.reports }
      let backup = try store.lastBackup()
      var warnings = try diskWarnings()
      if reports > 0 { warnings += try backupWarnings(backup) }
      if try store.backupPlaces().isLatestOnSameDisk { warnings.append(Self.sameDiskWarning) }
      return DepotStatus(
        reports: reports,
        openAssignments: try accounts.reduce(0) { try $0 + store.openAssignmentCount(of: $1.name) },
        awaitingDecision: try accounts.reduce(0) { try $0 + store.reviewCount(of: $1.name) },
        missingPhotoCount: try store.missingPhotoCount(), devices: try devices(),
        waiting: try waitingDevices(),
        openInvites: try store.openInvites(), checkpoint: try store.checkpoint(),
        lastBackup: backup?.time,
        warnings: warnings)
    }
  }

  private func backupWarnings(_ backup: ReceiptHeader.Backup?) throws -> [Warning] {
    let retention = try store.settings().retentionDays
    let advice =
      "Devices keep confirmed reports for \(retention.counted("day")). Run `satchel depot backup DIR`."
    guard let days = backup.map({ environment.now().wholeDays(since: $0.time) }) else {
      return [Warning(.notBackedUp, "This depot has never been backed up. \(advice)")]
    }
    return days >= retention
      ? [Warning(.notBackedUp, "The last backup is \(days.counted("day")) old. \(advice)")] : []
  }
}
