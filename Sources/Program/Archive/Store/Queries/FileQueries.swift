import SatchelCore

/// A photo or a form's file that a history names.
struct KeptFile {
  enum State: String, ArchiveValue { case held, wanted, erased }

  let hash: Digest
  /// Of an entry that names it.
  let position: Int
  var state: State
}

extension ArchiveReadTransaction {
  func files(_ hashes: some Sequence<Digest>, in history: History) throws -> [KeptFile] {
    try files(hashes, inHistory: history.number)
  }

  /// In the ledger's order.
  func wantedFiles(of history: History, skipping: Int, limit: Int) throws -> [KeptFile] {
    try sql.all(
      """
      SELECT hash, position, state FROM files WHERE history = ?1 AND state = 'wanted'
      ORDER BY position LIMIT ?2 OFFSET ?3
      """, history.number, limit, skipping, as: Self.file)
  }

  func wantedFileCount(of history: History) throws -> Int {
    // Only with an order and a limit does SQLite take the small index.
    try sql.count(
      """
      SELECT count(*) AS count FROM (
        SELECT 1 FROM files WHERE history = ?1 AND state = 'wanted' ORDER BY position LIMIT ?2
      ) AS wanted
      """, history.number, Int.max)
  }

  /// The next page of those that it holds, by hash.
  func heldFiles(of history: History, after last: Digest?) throws -> [KeptFile] {
    try sql.all(
      """
      SELECT hash, position, state FROM files WHERE history = ?1 AND hash > ?2 AND state = 'held'
      ORDER BY hash LIMIT 2000
      """, history.number, last?.bytes ?? [], as: Self.file)
  }

  /// Which reports name each of these photos.
  func reports(naming hashes: some Sequence<Digest>, atDepot depot: Int) throws -> [(
    hash: Digest, report: ReportID
  )] {
    try sql.all(
      "SELECT hash, report FROM report_files WHERE depot = ?1 AND hash IN (…)", depot,
      in: Array(hashes)
    ) { try ($0.get("hash"), $0.get("report")) }
  }

  /// How each of these stands in each of the depot's histories that names it.
  func states(of hashes: some Sequence<Digest>, atDepot depot: Int) throws -> [(
    hash: Digest, state: KeptFile.State, isCurrent: Bool
  )] {
    let histories: [(Int, History.State)] = try sql.all(
      "SELECT number, state FROM histories WHERE depot = ?1", depot
    ) { try ($0.get("number"), $0.get("state")) }
    return try histories.flatMap { number, state in
      try files(hashes, inHistory: number).map { ($0.hash, $0.state, state == .current) }
    }
  }

  private func files(_ hashes: some Sequence<Digest>, inHistory number: Int) throws -> [KeptFile] {
    try sql.all(
      "SELECT hash, position, state FROM files WHERE history = ?1 AND hash IN (…)", number,
      in: Array(hashes), as: Self.file)
  }

  func removalsOwed(atDepot depot: Int) throws -> [Digest] {
    try sql.all("SELECT hash FROM removals WHERE depot = ?1", depot) { try $0.get("hash") }
  }

  private static func file(_ row: any ArchiveRow) throws -> KeptFile {
    try KeptFile(hash: row.get("hash"), position: row.get("position"), state: row.get("state"))
  }
}

extension ArchiveWriteTransaction {
  /// One that is there keeps its position, so that a later history which shares it has it too.
  func save(_ files: [KeptFile], in history: History) throws {
    try sql.insert(
      files.map { [history.number, $0.hash, $0.position, $0.state] }, into: "files",
      columns: "history, hash, position, state",
      onConflict: "(history, hash) DO UPDATE SET state = excluded.state")
  }

  /// In all the depot's histories. They are removed from their storage after the commit.
  func markErased(_ hashes: [Digest], atDepot depot: Int) throws {
    try sql.run(
      """
      UPDATE files SET state = 'erased'
      WHERE history IN (SELECT number FROM histories WHERE depot = ?1) AND hash IN (…)
      """, depot, in: hashes)
    try sql.insert(
      hashes.map { [depot, $0] }, into: "removals", columns: "depot, hash", onConflict: "DO NOTHING"
    )
  }

  /// Another report has brought them again.
  func cancelRemovals(of hashes: [Digest], atDepot depot: Int) throws {
    try sql.run("DELETE FROM removals WHERE depot = ?1 AND hash IN (…)", depot, in: hashes)
  }

  func noteRemovalsDone(atDepot depot: Int) throws {
    try sql.run("DELETE FROM removals WHERE depot = ?1", depot)
  }
}
