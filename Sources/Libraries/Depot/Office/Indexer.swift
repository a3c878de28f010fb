import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Brings the index level with the depot's records. It can stop after any batch, and go on later.
struct Indexer {
  private static let reportsAtOnce = 200
  private static let reportsInPiece = 25
  /// So that other readers of the index never wait long.
  private static let longestBatch = Duration.milliseconds(700)

  let store: DepotStore
  let index: CacheDatabase
  let environment: Environment

  /// Returns how many reports are still to be indexed.
  ///
  /// - Parameter time: Nil to go on until none is.
  func catchUp(within time: Duration?) throws -> Int {
    let start = ContinuousClock.now
    try noteChanges()
    let total = try index.read { try IndexReader(sql: $0).staleCount() }
    var done = 0
    while done < total, time.map({ .now - start < $0 }) ?? true {
      try environment.report(
        ProgressEvent(tr("Indexing reports"), done: done, of: total, countsBytes: false))
      let count = try index.write { sql in
        try store.read { try indexBatch(IndexWriter(sql: sql), $0) }
      }
      guard count > 0 else { return 0 }
      done += count
    }
    return max(0, total - done)
  }

  /// The plan is taken in at once. Reports are only listed as stale, since their rules take time.
  private func noteChanges() throws {
    let now = try store.read { try $0.cursor(at: $0.ledgerLength()) }
    guard try index.read({ try IndexReader(sql: $0).cursor() }) != now else { return }
    try index.write { sql in
      try store.read { db in
        let writer = IndexWriter(sql: sql)
        let known = try IndexReader(sql: sql).cursor().flatMap(db.position(ofCursor:))
        // The store was put back to an earlier state.
        if known == nil { try writer.empty() }
        try db.accounts().forEach(writer.save)
        var hasPlanChanged = known == nil
        try db.forEachAssignmentID(changedSince: known ?? 0) { id in
          try ifUndamaged { try db.assignment(id) }.map(writer.save)
          hasPlanChanged = true
        }
        if hasPlanChanged { try writer.listPlanColumns() }
        try db.forEachReportID(changedSince: known ?? 0, writer.markStale)
        try writer.save(cursor: db.cursor(at: db.ledgerLength()))
      }
    }
  }

  private func indexBatch(_ writer: IndexWriter, _ db: DepotReadTransaction) throws -> Int {
    let start = ContinuousClock.now
    let catalog = try db.readableForms()
    let position = try db.ledgerLength()
    let people = Dictionary(try db.accounts().map { ($0.name, $0.person) }) { first, _ in first }
    var logics: [Digest: any FormLogic] = [:]
    var loadedForms = Set<String>()
    var count = 0

    while .now - start < Self.longestBatch, case let ids = try writer.takeStale(Self.reportsAtOnce),
      !ids.isEmpty
    {
      count += ids.count
      for id in ids { try writer.remove(id) }
      let reports = try ids.compactMap(db.report).filter { $0.duplicateOf == nil }
      for form in reports.map(\.formID) where loadedForms.insert(form).inserted {
        for entry in catalog.versions(of: form) { logics[entry.form.hash] = db.logic(of: entry) }
      }
      // Both databases are used on this thread only. The others just run the forms' rules.
      let sources = try reports.map { try source(of: $0, person: people[$0.account], db) }
      try workInOrder(on: stride(from: 0, to: sources.count, by: Self.reportsInPiece)) {
        [logics] first in
        var folder = TextFolder()
        return forTheRecord {
          sources.dropFirst(first).prefix(Self.reportsInPiece).map {
            IndexEntry($0, catalog, logics: logics, &folder)
          }
        }
      } consume: { entries in
        for entry in entries { try writer.insert(entry, position: position) }
      }
    }
    return count
  }

  private func source(of report: DepotReport, person: String?, _ db: DepotReadTransaction) throws
    -> IndexEntry.Source
  {
    try IndexEntry.Source(
      report: report, person: person ?? report.account,
      assignment: ifUndamaged { try report.assignmentID.flatMap(db.assignment) }?.assignment,
      line: ifUndamaged { try db.shownOperation(of: report.id).map(db.operation(number:)) }?.line,
      uploads: db.uploads(to: report.id).compactMap { try? $0.record().photo }
        + db.duplicates(of: report.id).flatMap {
          (try? db.operation(number: $0.head).operation())?.photos.withoutSubmission ?? []
        })
  }
}
