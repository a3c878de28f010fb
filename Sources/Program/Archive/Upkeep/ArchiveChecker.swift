import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Checks every ledger, record and photo in the archive (H9). What it finds damaged is asked for
/// again in that depot's next receipt.
package struct ArchiveChecker {
  let store: ArchiveStore
  let files: ArchiveFiles
  let depots: ArchiveDepots
  let environment: Environment

  /// - Parameter only: One depot. Its imports wait meanwhile, and no other's do.
  package func check(only typed: String? = nil) throws -> CheckResult {
    var result = CheckResult()
    try store.database.checkIntegrity(&result)
    for id in try (typed.map { [try depots.depot(matching: $0)] } ?? store.read { try $0.depots() })
      .map(\.id)
    {
      try store.holding(id) { known in
        var depot = known
        for warning in try ArchiveScrubber(store: store, files: files).finish(&depot)
        where warning.code == .erasureUnfinished {
          result.fault(depot.name, warning.problem, remedy: warning.remedy)
        }
        for (number, history) in zip(1..., try store.read { try $0.histories(of: depot) }) {
          let name = history.state == .current ? depot.name : "\(depot.name), history \(number)"
          do {
            try check(history, of: depot, named: name, &result)
          } catch let error as SatchelError where error.code == .storeDamaged {
            result.fault(name, error.message, remedy: Self.restoreDatabase)
          }
        }
      }
    }
    return result
  }

  private static let restoreDatabase = Remedy.advice(
    "Restore the archive's database from a backup. The depots then ship again all that it lacks.")
  private static let askedForAgain = Remedy.advice("The next receipt asks the depot for it.")

  private func check(
    _ known: History, of depot: TrustedDepot, named name: String, _ result: inout CheckResult
  )
    throws
  {
    guard let keys = depot.keys, known.length > 0 else { return }
    var history = known
    let lost = try store.read { db in
      try checkLedger(history, signedBy: keys, db)
      return try lostRecords(of: history, keys: keys, db, &result)
    }
    for record in lost {
      result.fault(
        name,
        "the \(record.kind.rawValue) at ledger entry \(record.position) is missing or damaged.",
        remedy: Self.askedForAgain)
    }
    let lostFiles = try lostFiles(of: history, in: files.of(depot.id), named: name, &result)
    history.advance(at: environment.now())
    try store.write { db in
      try db.want(lost, in: history)
      try db.save(lostFiles, in: history)
      guard try db.replayReports(of: history) else { return }
      result.fault(
        name, "its list of reports did not agree with its ledger, and has been made again.")
      try db.update(history)
    }
  }

  /// Hashes it all again, up to the checkpoint that the depot signed.
  private func checkLedger(
    _ history: History, signedBy keys: DepotKeys, _ db: ArchiveReadTransaction
  ) throws {
    var frontier = MerkleFrontier()
    try db.forEachPage(of: history) { page in
      try environment.report(
        ProgressEvent(
          "Checking a ledger", done: frontier.length, of: history.length, countsBytes: false))
      for entry in page {
        frontier.append(MerkleTree.leaf(entry.bytes))
        guard frontier.length.isMultiple(of: MerkleFrontier.edgeSpacing) else { continue }
        guard try db.edge(of: history, at: frontier.length).roots == frontier.roots else {
          throw SatchelError.storeDamaged("its ledger has changed before entry \(frontier.length).")
        }
      }
    }
    // A second history that was stopped as it was being begun has no entry of its own yet.
    guard history.length > history.forkedAt else { return }
    guard let signed = history.signed, keys.haveSigned(signed),
      signed.checkpoint == frontier.checkpoint
    else {
      throw SatchelError.storeDamaged("its ledger is not the one that the depot signed.")
    }
  }

  /// Leaves out those that are erased, or are known not to have arrived.
  private func lostRecords(
    of history: History, keys: DepotKeys, _ db: ArchiveReadTransaction,
    _ result: inout CheckResult
  ) throws -> [NamedRecord] {
    let verifier = try RecordVerifier(for: history, depot: keys, db)
    let erased = try db.erasedReports(atDepot: history.depot)
    let absent = try db.erasedVersions(atDepot: history.depot).union(
      db.wantedRecords(of: history, limit: history.length * 2).map(\.hash))
    // What the views show depends on the forms, so it can be judged only if all of those are there.
    let forms = Set(try db.entries(of: history, kind: "form").map { $0.records[0].hash })
    let comparesAnswers = history.state == .current && forms.count == verifier.catalog.entries.count
    var lost: [Digest: NamedRecord] = [:]
    try db.forEachPage(of: history) { page in
      let expected = page.flatMap(\.records).filter { record in
        record.kind != .file && !absent.contains(record.hash)
          && (record.kind == .erasure || record.report.map(erased.contains) != true)
      }
      for start in stride(from: 0, to: expected.count, by: 1000) {
        try environment.report(
          ProgressEvent(
            "Checking records", done: page[0].position, of: history.length, countsBytes: false))
        let part = Array(expected[start...].prefix(1000))
        let kept = try db.kept(part, atDepot: history.depot)
        try workInOrder(on: stride(from: 0, to: part.count, by: 100)) { first in
          part[first...].prefix(100).filter {
            !Self.isWhole(kept[$0.hash], as: $0, verifier, comparingAnswers: comparesAnswers)
          }
        } consume: { faulty in
          for record in faulty { lost[record.hash] = record }
        }
      }
    }
    result.operations +=
      history.state == .current ? try db.operationCount(atDepot: history.depot) : 0
    return lost.values.sorted { $0.position < $1.position }
  }

  private static func isWhole(
    _ kept: KeptRecord?, as named: NamedRecord, _ verifier: RecordVerifier, comparingAnswers: Bool
  ) -> Bool {
    guard let kept, named.kind.hash(of: kept.signed.line) == named.hash,
      let checked = verifier.check(kept.signed, named: named)
    else { return false }
    // The views show the answers beside the line, so those must be the ones that were signed.
    guard comparingAnswers, case .operation(let summary) = checked.content else {
      return true
    }
    return summary.migrated == kept.migrated
  }

  private func lostFiles(
    of history: History, in storage: any PhotoStorage, named name: String,
    _ result: inout CheckResult
  ) throws -> [KeptFile] {
    var lost: [KeptFile] = []
    var last: Digest?
    while case let page = try store.read({ try $0.heldFiles(of: history, after: last) }),
      !page.isEmpty
    {
      last = page.last?.hash
      var waiting = page.makeIterator()
      try workInOrder(ahead: 2 * files.threads, threads: files.threads) {
        waiting.next()
      } work: { file in
        (file, try storage.copy(file.hash) { try Digest(reading: $0) })
      } consume: { file, isWhole in
        result.photos += 1
        try environment.report(
          ProgressEvent("Checking photos", done: result.photos, countsBytes: false))
        guard !isWhole else { return }
        result.fault(
          name, "the photo \(file.hash) is missing or damaged.", remedy: Self.askedForAgain)
        lost.append(KeptFile(hash: file.hash, position: file.position, state: .wanted))
      }
    }
    try removeStrays(from: storage, of: history)
    return lost
  }

  /// An importer that was cut off from the database may have gone on to upload a photo that another
  /// has erased. So may a bucket have been restored.
  private func removeStrays(from storage: any PhotoStorage, of history: History) throws {
    var listed: [Digest] = []
    try storage.forEachHash { listed.append($0) }
    let states = try store.read { try $0.states(of: listed, atDepot: history.depot) }
    let inUse = states.filter { $0.state != .erased }.map(\.hash)
    for hash in Set(states.map(\.hash)).subtracting(inUse) {
      try storage.remove(hash)
    }
  }
}
