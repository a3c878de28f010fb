import SatchelCore

/// A `SYNCED` report with no draft and nothing left to send, and when it became so.
struct ConfirmedReport {
  /// A clock that shows an earlier time was never set, so retention cannot start from it.
  static let earliestPlausibleTime = Timestamp(milliseconds: 1_704_067_200_000)  // 2024

  let number: Int
  /// The length of the checkpoint in the receipt that confirmed it.
  let length: Int
  let depotTime: Timestamp
  let deviceTime: Timestamp

  func isBackedUp(_ syncState: SyncState) -> Bool {
    syncState.heldElsewhere >= length
  }

  /// Whether its retention has ended (D9). Both clocks must agree, so one that is wrong removes nothing early.
  func hasExpired(_ syncState: SyncState, now: Timestamp) -> Bool {
    let days = syncState.settings.retentionDays
    guard let depotNow = syncState.depotTime,
      days == 0 || min(depotTime, deviceTime) >= Self.earliestPlausibleTime,
      depotTime.adding(days: days) <= depotNow, deviceTime.adding(days: days) <= now
    else { return false }
    return isBackedUp(syncState) || !syncState.settings.retainUntilBackedUp
  }
}
