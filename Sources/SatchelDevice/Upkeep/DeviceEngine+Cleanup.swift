import SatchelCore
import SatchelPlatform

/// A `SYNCED` report with no draft and nothing left to send, and when it became so.
struct ConfirmedReport {
  /// A clock that shows an earlier time was never set, so retention cannot start from it.
  static let earliestPlausibleTime = Timestamp(milliseconds: 1_704_067_200_000)  // 2024

  let number: Int
  /// Of the checkpoint in the receipt that confirmed it.
  let length: Int
  let depotTime: Timestamp
  let deviceTime: Timestamp

  func isBackedUp(_ standing: Standing) -> Bool {
    standing.backup.map { $0.length >= length } ?? false
  }

  /// D9. Both clocks must agree, so one that is wrong removes nothing early.
  func hasExpired(_ standing: Standing, now: Timestamp) -> Bool {
    let days = standing.settings.retentionDays
    guard let depotNow = standing.depotTime,
      days == 0 || min(depotTime, deviceTime) >= Self.earliestPlausibleTime,
      depotTime.adding(days: days) <= depotNow, deviceTime.adding(days: days) <= now
    else { return false }
    return isBackedUp(standing) || standing.backup == nil || !standing.settings.retainUntilBackedUp
  }
}

/// What removing confirmed reports came to.
public struct CleanupResult: Sendable, JSONRepresentable {
  package let reports: Int
  /// How many bytes of photos were removed.
  public let bytesFreed: Int
  /// Of those removed, how many the depot has not backed up.
  package let notBackedUp: Int

  package var json: JSONValue {
    .record(["removed": reports, "bytesFreed": bytesFreed, "notBackedUp": notBackedUp])
  }
}

extension DeviceEngine {
  /// Removes the confirmed reports whose retention has ended.
  package func cleanUp() throws -> CleanupResult {
    try store.base.transferringUsingReserve { try removeExpiredReports(sweepingStrays: true) }
  }

  /// Removes every confirmed report now. It asks first, and warns of those not backed up.
  package func removeAllSynced(isConfirmed: Bool) throws -> CleanupResult {
    try store.base.transferringUsingReserve {
      try remove(sweepingStrays: true) { reports, standing in
        guard !isConfirmed, !reports.isEmpty else { return reports }
        let exposed = reports.count { !$0.isBackedUp(standing) }
        let warning =
          exposed == 0
          ? ""
          : " The depot has not backed up \(exposed.grouped) of them, and would then hold the only copy."
        throw SatchelError(
          .confirmationNeeded,
          "This removes \(reports.count.counted("confirmed report")) and their photos from this device.\(warning)",
          hint: "Add --yes to go ahead.")
      }
    }
  }

  func removeExpiredReports(sweepingStrays: Bool = false) throws -> CleanupResult {
    let now = environment.now()
    return try remove(sweepingStrays: sweepingStrays) { reports, standing in
      reports.filter { $0.hasExpired(standing, now: now) }
    }
  }

  private func remove(
    sweepingStrays: Bool, choose: ([ConfirmedReport], Standing) throws -> [ConfirmedReport]
  ) throws -> CleanupResult {
    let (standing, confirmed) = try store.base.read {
      (try store.standing(), try store.confirmedReports())
    }
    let chosen = try choose(confirmed, standing)
    guard !chosen.isEmpty || sweepingStrays else {
      return CleanupResult(reports: 0, bytesFreed: 0, notBackedUp: 0)
    }
    var removed: [ConfirmedReport] = []
    var bytesFreed = 0
    // On a full disk, the photos of each part make room for removing the next.
    try store.base.inPartsThatFit(chosen[...]) { part in
      removed += try store.base.write { try part.filter(store.removeIfStillConfirmed) }
      bytesFreed += try removeUnusedPhotos(sweepingStrays: sweepingStrays)
    }
    return CleanupResult(
      reports: removed.count, bytesFreed: bytesFreed,
      notBackedUp: removed.count { !$0.isBackedUp(standing) })
  }
}
