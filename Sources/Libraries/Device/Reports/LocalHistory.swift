import SatchelCore

/// One report's operations on the device, and the rules that depend on them alone.
struct LocalHistory {
  /// In the order in which the device came by them.
  let operations: [StoredOperation]
  let head: StoredOperation?

  private var newestOwn: StoredOperation? { operations.last(where: \.isOwn) }

  /// The operation whose verdict needs a person, if there is one.
  var refused: StoredOperation? {
    let newestProposal = head == nil ? operations.last : nil
    guard let newest = newestOwn ?? newestProposal,
      let status = newest.status, status != .accepted
    else { return nil }
    return newest.isOpen || newest.code == .dismissed ? newest : nil
  }

  /// A concede settles a report at once, so only writes keep it pending (C2).
  func state(missingPhotoCount: Int) -> (ReportState, ErrorCode?) {
    if operations.contains(where: { $0.status == nil && $0.kind == .write }) {
      return (.pending, nil)
    }
    if let refused { return (refused.status == .conflict ? .conflict : .rejected, refused.code) }
    return (missingPhotoCount > 0 ? .pending : .synced, nil)
  }

  /// What an amendment starts from (D4). Nil if the report was withdrawn before it had a revision.
  var startingPoint: StoredOperation? {
    if let newest = newestOwn, newest.kind == .write, newest.isOpen, newest.status != .accepted {
      return newest
    }
    return forgottenRevisions.last ?? head
  }

  /// The version that the person sees as theirs.
  var local: StoredOperation? {
    if let refused, refused.kind == .write { return refused }
    return startingPoint ?? operations.last { $0.kind == .write }
  }

  /// The proposals that a resolution closes.
  var openProposals: [StoredOperation] {
    operations.filter {
      $0.isOwn && $0.kind == .write && $0.status != .accepted && ($0.isOpen || $0.id == refused?.id)
    }
  }

  /// The nearest revision that an operation builds on.
  func commonBase(of operation: StoredOperation) -> StoredOperation? {
    sequence(first: operation) { current in operations.first { $0.id == current.base } }
      .dropFirst().prefix(operations.count).first { $0.status == .accepted || !$0.isOwn }
  }

  /// The operations in the order in which the depot should judge them. For a depot that was put
  /// back, revisions go first (R7), each after the proposals that it builds on, and then concedes, so
  /// that what was given up is not accepted this time.
  var inSendingOrder: [StoredOperation] {
    let revisions = operations.filter { $0.revision != nil }.sorted(on: { $0.revision ?? 0 })
    var ordered: [StoredOperation] = []
    var seen = Set<Int>()
    let byID = Dictionary(operations.map { ($0.id, $0) }) { first, _ in first }
    for operation in revisions + forgottenRevisions + operations.filter({ $0.kind == .concede })
      + operations
    {
      let chain = sequence(first: operation) { $0.base.flatMap { byID[$0] } }
      ordered += chain.prefix { seen.insert($0.number).inserted }.reversed()
    }
    return ordered
  }

  private var forgottenRevisions: [StoredOperation] {
    operations.filter { $0.forgottenRevision != nil }.sorted(on: { $0.forgottenRevision ?? 0 })
  }
}
