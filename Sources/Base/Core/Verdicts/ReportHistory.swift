/// The operations that the depot holds for one report, as far as verdicts depend on them.
///
/// It is indexed, and changed in place, so that judging costs the same however long it grows.
package final class ReportHistory {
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
  package private(set) var entries: [Entry] = []
  package private(set) var head: Entry?
  private var positions: [OperationID: Int] = [:]
  /// For each ID, the positions of the entries that build on it or resolve it.
  private var namers: [OperationID: [Int]] = [:]
  private var openPositions = Set<Int>()
  private var waitingForBase = Set<Int>()
  /// For a proposal that has been followed back, where that led.
  private var knownBases: [OperationID: EffectiveBase] = [:]

  package init(_ entries: [Entry] = []) { entries.forEach(append) }

  package subscript(id: OperationID) -> Entry? { positions[id].map { entries[$0] } }

  package var nextRevision: Int { (head?.verdict.revision ?? 0) + 1 }
  package var openEntries: [Entry] { openPositions.sorted().map { entries[$0] } }

  package func append(_ entry: Entry) {
    positions[entry.id] = entries.count
    for id in Set(entry.named) { namers[id, default: []].append(entries.count) }
    entries.append(entry)
    index(entries.count - 1)
  }

  package func close(_ id: OperationID) {
    guard let position = positions[id] else { return }
    entries[position].isOpen = false
    index(position)
  }

  package func revise(_ id: OperationID, verdict: Verdict, isOpen: Bool) {
    guard let position = positions[id] else { return }
    entries[position].verdict = verdict
    entries[position].isOpen = isOpen
    knownBases = [:]
    index(position)
  }

  /// The base, followed back through the same device's operations that were not accepted.
  package func effectiveBase(from base: ReportOperation.Base?, of device: PartyID) -> EffectiveBase
  {
    var base = base
    var passed: [OperationID] = []
    func found(_ result: EffectiveBase) -> EffectiveBase {
      for id in passed { knownBases[id] = result }
      return result
    }
    // One step more than there are entries means a loop.
    while passed.count <= entries.count {
      guard let wanted = base else { return found(.none) }
      guard let entry = self[wanted.id], entry.hash == wanted.hash, entry.kind == .write else {
        return .missing
      }
      if entry.verdict.isAccepted || entry.deviceID != device { return found(.operation(entry.id)) }
      if let known = knownBases[entry.id] { return found(known) }
      passed.append(entry.id)
      base = entry.base
    }
    return .missing
  }

  /// The open proposals that `operation` closes (C4). A concede offers nothing in their place, so
  /// it closes them only once it is accepted. Nor does what may be a thief's (K5).
  package func closed(by operation: ReportOperation, given verdict: Verdict) -> [OperationID] {
    guard operation.kind == .write || verdict.isAccepted, verdict.code != .keysReplaced,
      !openPositions.isEmpty
    else { return [] }
    var named = Set(operation.resolves.compactMap { positions[$0] })
    if let base = operation.base, let position = positions[base.id],
      entries[position].hash == base.hash
    {
      named.insert(position)
    }
    return named.sorted().map { entries[$0] }.filter { entry in
      entry.isOpen && entry.deviceID == operation.author.deviceID
        && !leads(from: [entry.id], to: operation.id)
    }.map(\.id)
  }

  /// Whether an operation that closes this one overtook it on the way.
  package func hasSuccessor(to operation: ReportOperation, hash: Digest) -> Bool {
    entries(naming: operation.id).contains { entry in
      let named = operation.resolves + (operation.base.map { [$0.id] } ?? [])
      return entry.deviceID == operation.author.deviceID
        && (entry.kind == .write || entry.verdict.isAccepted) && entry.verdict.code != .keysReplaced
        && (entry.base?.names(operation.id, hash: hash) == true
          || entry.resolves.contains(operation.id))
        && !leads(from: named + [operation.id], to: entry.id)
    }
  }

  /// Whether its author has already given it up, as a restored depot can come to know first.
  package func hasConcede(of operation: ReportOperation) -> Bool {
    entries(naming: operation.id).contains {
      $0.kind == .concede && $0.verdict.isAccepted && $0.deviceID == operation.author.deviceID
        && $0.resolves.contains(operation.id)
    }
  }

  /// The first open `BASE_UNKNOWN` operation whose effective base has since arrived (V15).
  package var readyToJudgeAgain: OperationID? {
    waitingForBase.sorted().map { entries[$0] }.first {
      effectiveBase(from: $0.base, of: $0.deviceID) != .missing
    }?.id
  }

  private func entries(naming id: OperationID) -> [Entry] { namers[id]?.map { entries[$0] } ?? [] }

  private func index(_ position: Int) {
    let entry = entries[position]
    openPositions.remove(position)
    waitingForBase.remove(position)
    if entry.isOpen { openPositions.insert(position) }
    if entry.isOpen, entry.verdict == .conflict(.baseUnknown) { waitingForBase.insert(position) }
    if let revision = entry.verdict.revision, revision >= nextRevision { head = entry }
  }

  /// Whether `target` is among `starts` or all that they build on or resolve. Operations that name
  /// each other in a ring replace nothing, and must not close each other out of everyone's sight.
  private func leads(from starts: [OperationID], to target: OperationID) -> Bool {
    guard namers[target] != nil else { return starts.contains(target) }
    var waiting = starts
    var seen = Set<OperationID>()
    while let id = waiting.popLast() {
      if id == target { return true }
      guard seen.insert(id).inserted, let entry = self[id] else { continue }
      waiting += entry.named
    }
    return false
  }
}

extension ReportHistory.Entry {
  /// What it builds on or resolves.
  fileprivate var named: [OperationID] { resolves + (base.map { [$0.id] } ?? []) }
}
