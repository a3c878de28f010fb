import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Sums the device up for its inspector.
package struct DeviceOverview {
  let store: DeviceStore
  let disk: StoreDisk
  let environment: Environment

  package func syncState() throws -> SyncState { try store.read { try $0.syncState() } }

  package func status() throws -> DeviceStatus {
    try store.read { db in
      let state = try db.syncState()
      let pending = try db.summaries(in: .pending)
      let toSettle = try db.summaries(in: .conflict) + db.summaries(in: .rejected)
      return DeviceStatus(
        counts: try db.counts(), pending: pending,
        reportsNeedingAttention: try toSettle + db.returnedSummaries()
          + pending.filter { $0.needsAttention && !$0.waitsForCorrection },
        openAssignments: try DeviceAssignments.all(db).count(where: \.isOpen), syncState: state,
        warnings: try notices(given: state)
          + Self.warnings(onUnfinished: db.unfinishedSubmissionCount()))
    }
  }

  private static func warnings(onUnfinished count: Int) -> [Warning] {
    let problem =
      tr("\(count, "submission") from phones did not come whole, and will not be exported yet.")
    return count == 0 ? [] : [Warning(.submissionLeft, problem, remedy: .sendAgainOrSendOn)]
  }

  /// Revoked access, an outdated app, low storage and an unsafe disk.
  package func notices(given state: SyncState) throws -> [Warning] {
    var notices: [Warning] = []
    if let bar = state.barToNewReports(on: environment.appVersion) { notices.append(Warning(bar)) }
    let free = try disk.freeBytes()
    if free < state.settings.storageFloorBytes {
      let problem = tr("Only \(free.asByteSize) of the disk is free, so photos are refused.")
      notices.append(Warning(.storageLow, problem, remedy: .removeConfirmedReports))
    }
    return try notices + disk.warnings()
  }

  /// A supervisor's roll-up with its date, or nil if none has arrived (A1).
  package func team() throws -> (members: [TeamMember], asOf: Timestamp)? {
    try store.read { db in
      let syncState = try db.syncState()
      guard syncState.role == .supervisor else {
        throw SatchelError(
          .notPermitted, tr("Only a supervisor's device shows the team."),
          remedy: .makeSupervisor
        )
      }
      guard let members = try db.team(), let time = syncState.depotTime else { return nil }
      return (members, time)
    }
  }
}
