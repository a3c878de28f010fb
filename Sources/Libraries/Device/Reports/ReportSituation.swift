import SatchelCore

/// What a report's verdict leaves its inspector to do (C2, D4). The drafts and conflicts enforce it,
/// and the command line and the screens offer it.
package enum ReportSituation: Sendable {
  /// A draft, on its way, or confirmed.
  case nothingToSettle
  /// Someone else has changed it too.
  case conflictsWithHead
  /// Any other conflict, which a person at the depot will decide.
  case waitsForDecision
  /// A person at the depot will decide, since this device is revoked.
  case revoked
  case rejected

  init(_ state: ReportState, _ code: ErrorCode?) {
    switch state {
    case .draft, .pending, .synced: self = .nothingToSettle
    case .conflict: self = code == .reportConflict ? .conflictsWithHead : .waitsForDecision
    case .rejected:
      let verdict = Verdict(status: .rejected, code: code, revision: nil, faults: [])
      self = verdict.waitsForDecision(isOpen: true) ? .revoked : .rejected
    }
  }

  package var canAmend: Bool { self != .conflictsWithHead && self != .waitsForDecision }
  /// Whether amending it is the way forward. A revoked device can amend too, but to no end.
  package var needsCorrection: Bool { self == .rejected }
  /// Whether this device's version can be kept, or merged with the depot's.
  package var canMerge: Bool { self == .conflictsWithHead }
  package var canGiveUp: Bool { self != .nothingToSettle && self != .revoked }
}
