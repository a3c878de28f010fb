import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Brings the index level with the depot's records. It can stop after any batch, and go on later.
struct Indexer {
  private static let reportsAtOnce = 400
  private static let reportsInPiece = 10
  /// So that other readers of the index never wait long.
  private static let longestBatch = Duration.milliseconds(700)

  /// What lasts from one batch to the next. The transaction that it reads from is another each time.
  private final class Loaded {
    let turns = Turns()
    var db: DepotReadTransaction?
    let catalog: FormCatalog
    /// Changes with the versions of each form.
    let stamps: [String: Bytes]
    private let runner: FormRunner
    private(set) lazy var maker = IndexEntryMaker(
      LoadedForms(catalog, runner: runner) { [unowned self] hash in
        try turns.take { try db?.formFile(hash) ?? [] }
      })

    init(_ catalog: FormCatalog, runner: FormRunner) {
      self.catalog = catalog
      self.runner = runner
      stamps = Dictionary(
        uniqueKeysWithValues: Set(catalog.entries.map(\.formID)).map {
          ($0, Digest(of: catalog.stamp(of: $0)).bytes)
        })
    }
  }

  let store: DepotStore
  let index: CacheDatabase
  let environment: Environment

  /// Returns how many reports are still to be indexed.
  ///
  /// - Parameters:
  ///   - form: Only the reports on this one.
  ///   - time: Nil to go on until none is.
  func catchUp(on form: String? = nil, within time: Duration?) throws -> Int {
    let start = ContinuousClock.now
    try noteChanges()
    let total = try index.read { try IndexReader(sql: $0).staleCount(on: form) }
    var done = 0
    var loaded: Loaded?
    while done < total, time.map({ .now - start < $0 }) ?? true {
      try environment.report(
        ProgressEvent(tr("Indexing reports"), done: done, of: total, countsBytes: false))
      let count = try IndexWriter.write(index) { writer in
        try store.read {
          try indexBatch(
            on: form, for: min(time ?? Self.longestBatch, Self.longestBatch), writer, $0, &loaded)
        }
      }
      guard count > 0 else { return 0 }
      done += count
    }
    return max(0, total - done)
  }

  /// About how many reports are still to be indexed, if they are more than that. It writes nothing.
  ///
  /// Nil too if the plan has changed, since whoever changed it must see that on their next page.
  func backlog(over most: Int) throws -> Int? {
    guard most < .max else { return nil }
    let (cursor, stale) = try index.read {
      try (IndexReader(sql: $0).cursor(), IndexReader(sql: $0).staleCount(on: nil))
    }
    let count = try store.read { db in
      guard let known = try cursor.flatMap(db.position(ofCursor:)),
        try !db.hasPlanChanged(since: known)
      else { return 0 }
      return try stale
        + (db.ledgerLength() - known > most ? db.reportCount(changedSince: known) : 0)
    }
    return count > most ? count : nil
  }

  /// The plan is taken in at once. Reports are only listed as stale, since their rules take time.
  private func noteChanges() throws {
    let now = try store.read { try $0.cursor(at: $0.ledgerLength()) }
    guard try index.read({ try IndexReader(sql: $0).cursor() }) != now else { return }
    try IndexWriter.write(index) { writer in
      try store.read { db in
        let known = try IndexReader(sql: writer.sql).cursor().flatMap(db.position(ofCursor:))
        // The store was put back to an earlier state.
        if known == nil { try writer.empty() }
        try db.accounts().forEach(writer.save)
        try notePlan(since: known ?? 0, writer, db)
        try db.forEachReportID(changedSince: known ?? 0, writer.markStale)
        try writer.save(cursor: db.cursor(at: db.ledgerLength()))
      }
    }
  }

  private func notePlan(since known: Int, _ writer: IndexWriter, _ db: DepotReadTransaction) throws
  {
    if try known == 0 || db.hasPlanChanged(since: known) {
      try db.forEachAssignmentID(changedSince: known) { id in
        guard let item = try ifUndamaged({ try db.assignment(id) }) else { return }
        try writer.save(item, doneBy: item.reportCount > 0 ? db.firstAccount(answering: id) : nil)
      }
      try writer.listPlanColumns()
    }
    // An import answers thousands, and saving each whole would keep every page waiting.
    try db.forEachAssignmentID(answeredSince: known) { id, isDone in
      try writer.mark(id, asDone: isDone, by: isDone ? db.firstAccount(answering: id) : nil)
    }
  }

  private func indexBatch(
    on form: String?, for time: Duration, _ writer: IndexWriter, _ db: DepotReadTransaction,
    _ known: inout Loaded?
  )
    throws -> Int
  {
    let start = ContinuousClock.now
    let catalog = try db.readableForms()
    let loaded =
      known.flatMap { $0.catalog.hasSameVersions(as: catalog) ? $0 : nil }
      ?? Loaded(catalog, runner: db.forms)
    known = loaded
    loaded.db = db
    defer { loaded.db = nil }

    let position = try db.ledgerLength()
    let people = Dictionary(try db.accounts().map { ($0.name, $0.person) }) { first, _ in first }
    var count = 0
    while count == 0 || .now - start < time,
      case let ids = try writer.takeStale(Self.reportsAtOnce, on: form), !ids.isEmpty
    {
      count += ids.count
      var sources: [IndexEntry.Source] = []
      for id in ids {
        guard let report = try db.report(id), report.duplicateOf == nil else {
          try writer.remove(id)
          continue
        }
        var source = try source(
          of: report, person: people[report.account], forms: loaded.stamps[report.formID], db)
        let kept = try IndexReader(sql: writer.sql).kept(of: id)
        if kept?.stamp == source.stamp, kept?.flags.basis != nil {
          try writer.update(report, position: position)
          continue
        }
        if kept != nil { try writer.remove(id) }
        source.row?.keptFlags = kept?.flags
        sources.append(source)
      }
      // The index is used on this thread only.
      try workInOrder(
        on: stride(from: 0, to: sources.count, by: Self.reportsInPiece), ahead: 8 * coreCount
      ) {
        [maker = loaded.maker, sources] first in
        forTheRecord { maker.entries(from: sources.dropFirst(first).prefix(Self.reportsInPiece)) }
      } consume: { entries in
        for entry in entries { try writer.insert(entry, position: position) }
      }
    }
    return count
  }

  private func source(
    of report: DepotReport, person: String?, forms: Bytes?, _ db: DepotReadTransaction
  ) throws
    -> IndexEntry.Source
  {
    let person = person ?? report.account
    let row = try ifUndamaged {
      try db.rowSource(of: report, head: db.shownOperation(of: report.id), withPlan: true)
    }
    let hashes =
      [row?.head.hash] + (row?.others.map(\.hash) ?? [])
      + (row?.furtherFiles([]).map(\.photo.sha256) ?? [])
    let facts = JSONValue.record([
      "person": person, "assignment": row?.assignment(report.assignmentID ?? ""),
      "revision": report.revision,
    ])
    let stamp = Digest(of: (forms ?? []) + hashes.flatMap { $0?.bytes ?? [] } + facts.compact)
    return IndexEntry.Source(report: report, person: person, row: row, stamp: stamp)
  }
}
