import SatchelCore
import SatchelCrypto
import SatchelFormat

extension ArchiveReadTransaction {
  private static let entriesInPage = 20 * MerkleFrontier.edgeSpacing

  func lines(of history: History, at positions: Range<Int>) throws -> [Bytes] {
    let lines: [Bytes] = try sql.all(
      """
      SELECT line FROM entries WHERE history = ?1 AND position >= ?2 AND position < ?3
      ORDER BY position
      """, history.number, positions.lowerBound, positions.upperBound
    ) { try $0.get("line") }
    guard lines.count == positions.count else {
      throw SatchelError.storeDamaged("entries of a ledger are missing.")
    }
    return lines
  }

  /// The whole ledger, a page at a time.
  func forEachPage(of history: History, _ body: ([LedgerLine]) throws -> Void) throws {
    for start in stride(from: 0, to: history.length, by: Self.entriesInPage) {
      try body(entries(of: history, from: start, limit: Self.entriesInPage))
    }
  }

  func entries(of history: History, from start: Int, limit: Int) throws -> [LedgerLine] {
    let positions = start..<min(start + limit, history.length)
    return try zip(lines(of: history, at: positions), positions).map(Self.entry)
  }

  /// - Parameter kind: One of those that have an index, which only a literal can use.
  func entries(of history: History, kind: StaticString) throws -> [LedgerLine] {
    let entries = try sql.all(
      "SELECT position, line FROM entries WHERE history = ?1 AND kind = '\(kind)'", history.number
    ) { try Self.entry($0.get("line"), at: $0.get("position")) }
    return entries.sorted { $0.position < $1.position }
  }

  /// Nil if it has none.
  func lastEntry(of history: History) throws -> LedgerLine? {
    guard history.length > 0 else { return nil }
    let position = history.length - 1
    return try Self.entry(lines(of: history, at: position..<history.length)[0], at: position)
  }

  func frontier(of history: History, at length: Int) throws -> MerkleFrontier {
    var frontier = try edge(of: history, at: length - length % MerkleFrontier.edgeSpacing)
    for line in try lines(of: history, at: frontier.length..<length) {
      frontier.append(MerkleTree.leaf(line))
    }
    return frontier
  }

  func ledger(of history: History, has checkpoint: Checkpoint) throws -> Bool {
    try checkpoint.length <= history.length
      && frontier(of: history, at: checkpoint.length).root == checkpoint.root
  }

  /// Up to which length two histories have the same entries.
  func sharedLength(of history: History, and other: History) throws -> Int {
    var (shared, differing) = (0, min(history.length, other.length) + 1)
    while differing - shared > 1 {
      let middle = (shared + differing) / 2
      if try ledger(of: other, has: frontier(of: history, at: middle).checkpoint) {
        shared = middle
      } else {
        differing = middle
      }
    }
    return shared
  }

  /// Whether it has anything from this position on that a depot would want back.
  func hasWork(in history: History, from position: Int) throws -> Bool {
    try sql.count(
      """
      SELECT count(*) AS count FROM (
        SELECT 1 FROM entries WHERE history = ?1 AND position >= ?2 AND kind NOT IN
          ('receipt', 'bundle', 'waiting', 'backup', 'restore', 'refill', 'keys', 'settings')
        LIMIT 1) AS work
      """, history.number, position) > 0
  }

  func tree(of history: History) -> MerkleTree {
    func node(level: Int, index: Int) throws -> Digest {
      let leaves = (index << level)..<((index + 1) << level)
      if leaves.count <= MerkleFrontier.edgeSpacing {
        var frontier = MerkleFrontier()
        for line in try lines(of: history, at: leaves) { frontier.append(MerkleTree.leaf(line)) }
        return frontier.root
      }
      // An edge has a left child whole. A right one is merged with its sibling as soon as it is complete.
      if index.isMultiple(of: 2), let root = try edge(of: history, at: leaves.upperBound).roots.last
      {
        return root
      }
      return try MerkleTree.node(
        node(level: level - 1, index: 2 * index), node(level: level - 1, index: 2 * index + 1))
    }
    return MerkleTree(completeRoot: node)
  }

  func edge(of history: History, at length: Int) throws -> MerkleFrontier {
    guard length > 0 else { return MerkleFrontier() }
    let joined: Bytes =
      try sql.all(
        "SELECT subtrees FROM edges WHERE history = ?1 AND length = ?2", history.number, length
      ) { try $0.get("subtrees") as Bytes }.first ?? []
    let roots = stride(from: 0, to: joined.count, by: Digest.byteCount).compactMap {
      Digest(bytes: Bytes(joined[$0...].prefix(Digest.byteCount)))
    }
    guard let frontier = MerkleFrontier(length: length, roots: roots) else {
      throw SatchelError.storeDamaged("a ledger's tree cannot be read.")
    }
    return frontier
  }

  private static func entry(_ line: Bytes, at position: Int) throws -> LedgerLine {
    guard let entry = try? LedgerLine(line, at: position) else {
      throw SatchelError.storeDamaged("ledger entry \(position) cannot be read.")
    }
    return entry
  }
}

extension ArchiveWriteTransaction {
  func append(_ entries: some Collection<LedgerLine>, edges: [MerkleFrontier], to history: History)
    throws
  {
    let rows = entries.map { entry -> ArchiveSQL.Values in
      // Only these are ever looked up by what they name.
      let named = entry.records.first { $0.kind == .assignment || $0.kind == .upload }
      return [history.number, entry.position, entry.kind, named?.hash, entry.bytes]
    }
    try sql.insert(
      rows, into: "entries", columns: "history, position, kind, hash, line", onConflict: nil)
    try sql.insert(
      edges.map { [history.number, $0.length, $0.roots.flatMap(\.bytes)] }, into: "edges",
      columns: "history, length, subtrees", onConflict: nil)
  }

  /// Gives a new history all that its parent has up to its length, but for `reports`.
  func copyBeginning(of parent: History, to history: History) throws {
    let copies = [
      ("entries", "position, kind, hash, line", "position <"),
      ("edges", "length, subtrees", "length <="), ("files", "hash, position, state", "position <"),
      ("wanted", "hash, kind, report, position", "position <"),
    ]
    for (table, columns, condition) in copies {
      try sql.run(
        """
        INSERT INTO \(table) (history, \(columns))
        SELECT ?1, \(columns) FROM \(table) WHERE history = ?2 AND \(condition) ?3
        """, history.number, parent.number, history.length)
    }
  }
}
