import SatchelCore
import SatchelFormat

/// What some ledger entries do to one report. What is nil stays as it was.
struct ReportChange {
  struct Head {
    let hash: Digest
    let revision: Int
    let isDuplicate: Bool
    let time: Timestamp
  }

  let id: ReportID
  /// It counts only if the report is new.
  let received: Timestamp
  var head: Head?
  /// With the hash of the review's line, unless a new head has only ended the last one.
  var review: (state: ReviewState, hash: Digest?)?

  /// One for each report that the entries touch, in the order of their IDs.
  static func all(in entries: some Sequence<LedgerLine>) -> [ReportChange] {
    var changes: [ReportID: ReportChange] = [:]
    for line in entries {
      guard let entry = line.entry, let id = entry.report else { continue }
      changes[id, default: ReportChange(id: id, received: line.time)].apply(entry, at: line.time)
    }
    return changes.values.sorted { $0.id < $1.id }
  }

  private mutating func apply(_ entry: LedgerEntry, at time: Timestamp) {
    switch entry {
    case .ruling(let ruling):
      guard let revision = ruling.verdict.revision else { return }
      head = Head(
        hash: ruling.operationHash, revision: revision, isDuplicate: ruling.isDuplicate, time: time)
      // A mark is for one revision (W2).
      review = (.received, nil)
    case .review(_, _, let state, let hash): review = (state, hash)
    default: break
    }
  }
}
