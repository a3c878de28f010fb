import SatchelCore

/// What is waiting, what needs the person, and when the depot was last heard from.
public struct DeviceStatus: Sendable {
  /// How many reports are in each state.
  public let counts: ReportCounts
  package let pending: [ReportSummary]
  /// Conflicts, rejections, returned reports, and reports that keep going unanswered.
  public let reportsNeedingAttention: [ReportSummary]
  package let openAssignments: Int
  package let syncState: SyncState
  /// Any of revoked access, an outdated release, low storage and an unsafe disk.
  public let warnings: [Warning]

  /// What the account is for.
  public var role: Role { syncState.role }
  /// When the latest receipt was applied, or nil if none has come.
  public var lastReceipt: Timestamp? { syncState.lastReceipt }

}
