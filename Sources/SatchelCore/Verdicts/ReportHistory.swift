/// The operations that the depot holds for one report, as far as verdicts depend on them.
package struct ReportHistory: Sendable {
  package struct Entry: Sendable {
    package let id: OperationID
    package let hash: Digest
    package let kind: ReportOperation.Kind
    package let deviceID: PartyID
    package let base: ReportOperation.Base?
    package let resolves: [OperationID]
    package var verdict: Verdict
    /// A proposal that nobody has built on, resolved or decided.
    package var isOpen: Bool

    package init(
      id: OperationID, hash: Digest, kind: ReportOperation.Kind, deviceID: PartyID,
      base: ReportOperation.Base?, resolves: [OperationID], verdict: Verdict, isOpen: Bool
    ) {
      self.id = id
      self.hash = hash
      self.kind = kind
      self.deviceID = deviceID
      self.base = base
      self.resolves = resolves
      self.verdict = verdict
      self.isOpen = isOpen
    }
  }

  package enum EffectiveBase: Equatable, Sendable {
    case none
    case operation(OperationID)
    case missing
  }

  /// In the order of arrival.
  package var entries: [Entry]

  package init(_ entries: [Entry] = []) { self.entries = entries }

  package var head: Entry? {
    entries.lazy.filter { $0.verdict.revision != nil }.max {
      $0.verdict.revision ?? 0 < $1.verdict.revision ?? 0
    }
  }

  package var nextRevision: Int { (head?.verdict.revision ?? 0) + 1 }

  /// The base, followed back through the same device's operations that were not accepted.
  package func effectiveBase(from base: ReportOperation.Base?, of device: PartyID) -> EffectiveBase
  {
    var base = base
    // One step more than there are entries means a loop.
    for _ in 0...entries.count {
      guard let wanted = base else { return .none }
      guard let entry = entries.last(where: { $0.id == wanted.id }), entry.hash == wanted.hash,
        entry.kind == .write
      else { return .missing }
      if entry.verdict.isAccepted || entry.deviceID != device { return .operation(entry.id) }
      base = entry.base
    }
    return .missing
  }

  /// The open proposals that `operation` closes (C4). A concede offers nothing in their place, so
  /// it closes them only once it is accepted.
  package func closed(by operation: ReportOperation, given verdict: Verdict) -> [OperationID] {
    guard operation.kind == .write || verdict.isAccepted else { return [] }
    return entries.filter { entry in
      entry.isOpen && entry.deviceID == operation.author.deviceID
        && (operation.base?.names(entry.id, hash: entry.hash) == true
          || operation.resolves.contains(entry.id))
        && !leads(from: [entry.id], to: operation.id)
    }.map(\.id)
  }

  /// Whether an operation that closes this one overtook it on the way.
  package func hasSuccessor(to operation: ReportOperation, hash: Digest) -> Bool {
    let named = operation.resolves + (operation.base.map { [$0.id] } ?? [])
    return entries.contains { entry in
      entry.deviceID == operation.author.deviceID
        && (entry.kind == .write || entry.verdict.isAccepted)
        && (entry.base?.names(operation.id, hash: hash) == true
          || entry.resolves.contains(operation.id))
        && !leads(from: named + [operation.id], to: entry.id)
    }
  }

  /// Whether `target` is among `starts` or all that they build on or resolve. Operations that name
  /// each other in a ring replace nothing, and must not close each other out of everyone's sight.
  private func leads(from starts: [OperationID], to target: OperationID) -> Bool {
    let byID = Dictionary(entries.map { ($0.id, $0) }) { first, _ in first }
    var waiting = starts
    var seen = Set<OperationID>()
    while let id = waiting.popLast() {
      if id == target { return true }
      guard seen.insert(id).inserted, let entry = byID[id] else { continue }
      waiting += entry.resolves + (entry.base.map { [$0.id] } ?? [])
    }
    return false
  }

  /// Whether its author has already given it up, as a depot that was restored can come to know first.
  package func hasConcede(of operation: ReportOperation) -> Bool {
    entries.contains {
      $0.kind == .concede && $0.verdict.isAccepted && $0.deviceID == operation.author.deviceID
        && $0.resolves.contains(operation.id)
    }
  }

  /// The first open `BASE_UNKNOWN` operation whose effective base has since arrived (V15).
  package var readyToJudgeAgain: OperationID? {
    entries.first {
      $0.isOpen && $0.verdict == .conflict(.baseUnknown)
        && effectiveBase(from: $0.base, of: $0.deviceID) != .missing
    }?.id
  }
}
