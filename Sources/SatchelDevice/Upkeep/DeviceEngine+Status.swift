import SatchelCore
import SatchelPlatform

/// How many reports are in each state.
public struct ReportCounts: Equatable, Sendable, JSONRepresentable {
  fileprivate var counts: [ReportState: Int] = [:]

  /// The number in one state.
  public subscript(state: ReportState) -> Int { counts[state] ?? 0 }

  package var json: JSONValue {
    .object(JSONObject(unique: ReportState.allCases.map { ($0.rawValue, self[$0].json) }))
  }
}

/// What is waiting, what needs the person, and when the depot was last heard from.
public struct DeviceStatus: Sendable, JSONRepresentable {
  /// How many reports are in each state.
  public let counts: ReportCounts
  package let pending: [ReportSummary]
  /// Conflicts, rejections, and reports that keep going unanswered.
  public let reportsNeedingAttention: [ReportSummary]
  package let openAssignments: Int
  package let standing: Standing
  /// Any of revoked access, an outdated release, low storage and an unsafe disk.
  public let warnings: [Warning]

  /// What the account is for.
  public var role: Role { standing.role }
  /// When the latest receipt was applied, or nil if none has come.
  public var lastReceipt: Timestamp? { standing.lastReceipt }

  package var json: JSONValue {
    .record([
      "counts": counts, "lastReceipt": standing.lastReceipt, "depotTime": standing.depotTime,
      "revoked": standing.isRevoked,
      "role": standing.role, "photosMissing": pending.reduce(0) { $0 + $1.missingPhotoCount },
      "attention": reportsNeedingAttention,
      "openAssignments": openAssignments, "settings": standing.settings, "warnings": warnings,
    ])
  }
}

extension DeviceEngine {
  package func counts() throws -> ReportCounts {
    ReportCounts(
      counts: Dictionary(
        uniqueKeysWithValues: try ReportState.allCases.map { ($0, try store.count(in: $0)) }))
  }

  package func status() throws -> DeviceStatus {
    try store.base.read {
      let standing = try store.standing()
      let pending = try reports(in: .pending)
      return DeviceStatus(
        counts: try counts(), pending: pending,
        reportsNeedingAttention: try reports(in: .conflict) + reports(in: .rejected)
          + pending.filter(\.needsAttention),
        openAssignments: try assignments().count(where: \.isOpen), standing: standing,
        warnings: try notices())
    }
  }

  /// Revoked access, an outdated app, low storage and an unsafe disk.
  package func notices() throws -> [Warning] {
    let standing = try store.standing()
    let free = try environment.files.freeBytes(at: folder)
    let low = Warning(
      .storageLow,
      "Only \(free.asByteSize) of the disk is free, so photos are refused. `satchel device cleanup --all-synced` makes room."
    )
    return try (barrier(standing).map { [Warning($0)] } ?? [])
      + (free < standing.settings.storageFloorBytes ? [low] : []) + diskWarnings()
  }

  /// A supervisor's roll-up with its date, or nil if none has arrived (A1).
  package func team() throws -> (members: [TeamMember], asOf: Timestamp)? {
    try store.base.read {
      let standing = try store.standing()
      guard standing.role == .supervisor else {
        throw SatchelError(
          .notPermitted, "Only a supervisor's device shows the team.",
          hint: "The depot sets roles: `satchel depot invite ACCOUNT --role supervisor --out FILE`."
        )
      }
      guard let members = try store.team(), let time = standing.depotTime else { return nil }
      return (members, time)
    }
  }
}
