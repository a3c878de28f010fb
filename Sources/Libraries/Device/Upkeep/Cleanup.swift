import SatchelCore
import SatchelPlatform

/// Removes confirmed reports from the device (D9).
package struct Cleanup {
  let store: DeviceStore
  let unusedPhotos: UnusedPhotos
  let environment: Environment

  /// Removes the confirmed reports whose retention has ended.
  package func removeExpired() throws -> CleanupResult {
    try store.transferringUsingReserve { try removeExpiredHoldingLock(sweepingStrays: true) }
  }

  /// How many confirmed reports could be removed, by whether the depot's copy has a second.
  package func removable() throws -> (backedUp: Int, others: Int) {
    try store.read { db in
      let syncState = try db.syncState()
      let reports = try db.confirmedReports()
      let backedUp = reports.count { $0.isBackedUp(syncState) }
      return (backedUp, reports.count - backedUp)
    }
  }

  /// Removes now those that another disk or a head office holds too.
  package func removeBackedUp() throws -> CleanupResult {
    try store.transferringUsingReserve {
      try remove(sweepingStrays: true) { reports, syncState in
        reports.filter { $0.isBackedUp(syncState) }
      }
    }
  }

  /// Removes every confirmed report now. It asks first, and warns of those not backed up.
  package func removeAllSynced(isConfirmed: Bool) throws -> CleanupResult {
    try store.transferringUsingReserve {
      try remove(sweepingStrays: true) { reports, syncState in
        guard !isConfirmed, !reports.isEmpty else { return reports }
        let exposed = reports.count { !$0.isBackedUp(syncState) }
        let removal = tr(
          "This removes \(reports.count, "confirmed report") and their photos from this device.")
        let risk = tr(
          "The depot has not backed up \(exposed.grouped) of them, and would then hold the only copy."
        )
        throw SatchelError(
          .confirmationNeeded,
          removal.followed(by: exposed > 0 ? risk : nil),
          remedy: .confirm)
      }
    }
  }

  /// For a caller that holds the transfer lock.
  func removeExpiredHoldingLock(sweepingStrays: Bool = false) throws -> CleanupResult {
    let now = environment.now()
    return try remove(sweepingStrays: sweepingStrays) { reports, syncState in
      reports.filter { $0.hasExpired(syncState, now: now) }
    }
  }

  private func remove(
    sweepingStrays: Bool, choose: ([ConfirmedReport], SyncState) throws -> [ConfirmedReport]
  ) throws -> CleanupResult {
    let (syncState, confirmed) = try store.read { db in
      (try db.syncState(), try db.confirmedReports())
    }
    let chosen = try choose(confirmed, syncState)
    guard !chosen.isEmpty || sweepingStrays else {
      return CleanupResult(reports: 0, bytesFreed: 0, notBackedUp: 0)
    }
    var removed: [ConfirmedReport] = []
    var bytesFreed = 0
    // On a full disk, the photos of each part make room for removing the next.
    try inPartsThatFit(chosen[...]) { part in
      removed += try store.write { db in
        var gone: [ConfirmedReport] = []
        for report in part {
          let wasRemoved = try db.removeIfStillConfirmed(report)
          if wasRemoved { gone.append(report) }
        }
        return gone
      }
      bytesFreed += try unusedPhotos.remove(sweepingStrays: sweepingStrays)
    }
    return CleanupResult(
      reports: removed.count, bytesFreed: bytesFreed,
      notBackedUp: removed.count { !$0.isBackedUp(syncState) })
  }
}
