import SatchelCore
import SatchelPlatform

/// Says how each depot stands.
package struct ArchiveOverview {
  let store: ArchiveStore
  let environment: Environment

  package func status() throws -> (depots: [DepotProgress], warnings: [Warning]) {
    let depots = try store.read { db in try db.depots().map { try progress(of: $0, db) } }
    let forks = depots.filter(\.isForked).map {
      Warning(
        .ledgerForked, "\($0.depot.name) has shipped a second history.", remedy: .lookIntoFork)
    }
    let owed = try store.read { db in try depots.map(\.depot).filter(db.owesErasure) }
    return (
      depots,
      try forks + owed.map { ArchiveScrubber.unfinished(at: $0) } + store.database.warnings()
    )
  }

  private func progress(of depot: TrustedDepot, _ db: ArchiveReadTransaction) throws
    -> DepotProgress
  {
    let histories = try db.histories(of: depot)
    let current = try db.currentHistory(of: depot)
    let summaries = try zip(1..., histories).map { number, history in
      let restores = histories.count == 1 ? [] : try db.entries(of: history, kind: "restore")
      return DepotProgress.Summary(
        number: number, history: history, lastEntry: try db.lastEntry(of: history)?.time,
        restored: restores.last { $0.position >= history.forkedAt && number > 1 }?.time)
    }
    return DepotProgress(
      depot: depot, current: current, histories: summaries,
      plan: try planProgress(of: current, db),
      missingRecords: try db.wantedRecordCount(of: current),
      missingPhotos: try db.wantedFileCount(of: current),
      daysSinceHeard: depot.lastHeard.map(environment.now().wholeDays(since:)))
  }

  private func planProgress(of history: History, _ db: ArchiveReadTransaction) throws
    -> DepotProgress.Plan
  {
    let planned = try db.plan(of: history).filter { !$0.isCancelled }.map(\.assignment)
    let answered = planned.isEmpty ? [] : try db.answeredAssignments(of: history, on: nil)
    let open = planned.filter { !answered.contains($0.id) }
    let today = environment.now().day
    return DepotProgress.Plan(
      planned: planned.count, done: planned.count - open.count,
      overdue: open.count { $0.due.map { $0 < today } == true })
  }
}

/// How much of one depot the archive has.
package struct DepotProgress: Sendable {
  package struct Summary: Sendable {
    package let number: Int
    package let history: History
    /// By the depot's clock.
    package let lastEntry: Timestamp?
    /// When it says that the depot was restored, if it is a later history and does say so.
    package let restored: Timestamp?
  }

  /// Its assignments, as far as they and their reports have arrived.
  package struct Plan: Sendable {
    package let planned: Int
    package let done: Int
    package let overdue: Int
  }

  /// A depot that has not been heard from for this long counts as behind.
  package static let quietDays = 30

  package let depot: TrustedDepot
  package let current: History
  package let histories: [Summary]
  package let plan: Plan
  package let missingRecords: Int
  package let missingPhotos: Int
  /// Nil if it has never shipped.
  package let daysSinceHeard: Int?

  /// Those that it has told of, and that have not arrived.
  package var entriesBehind: Int { max(0, depot.ledgerLength - current.length) }
  package var isQuiet: Bool { daysSinceHeard.map { $0 >= Self.quietDays } ?? true }

  package var isForked: Bool {
    depot.stray != nil || histories.contains { $0.history.state == .apart }
  }

  package var isBehind: Bool {
    depot.isTrusted && (isQuiet || isForked || entriesBehind + missingRecords + missingPhotos > 0)
  }
}
