import SatchelCore
import SatchelCrypto
import SatchelFormat

extension DepotReadTransaction {
  /// Smaller subtrees are hashed again from their entries, which saves seven rows in eight.
  static let lowestStoredLevel = 4

  func ledgerLength() throws -> Int { try reader.count("SELECT max(position) + 1 FROM ledger") }

  func ledgerLine(at position: Int) throws -> Bytes {
    guard
      let line: Bytes = try reader.first(
        "SELECT line FROM ledger WHERE position = ?", position, as: { try $0.get("line") })
    else { throw SatchelError.storeDamaged(tr("ledger entry \(position) is missing.")) }
    return line
  }

  /// Nil if it is damaged, or of a kind that is never read.
  func ledgerEntry(at position: Int) throws -> LedgerEntry? {
    let line = try ledgerLine(at: position)
    return try? LedgerEntry(line: line)
  }

  func forEachLedgerLine(_ body: (_ position: Int, Bytes) throws -> Void) throws {
    try reader.forEach("SELECT position, line FROM ledger ORDER BY position") {
      try body($0.get("position"), $0.get("line"))
    }
  }

  func node(level: Int, index: Int) throws -> Digest {
    if level == 0 { return MerkleTree.leaf(try ledgerLine(at: index)) }
    guard level >= Self.lowestStoredLevel else {
      return MerkleTree.node(
        try node(level: level - 1, index: 2 * index),
        try node(level: level - 1, index: 2 * index + 1))
    }
    guard
      let hash: Digest = try reader.first(
        "SELECT hash FROM tree WHERE node = ?", Self.key(level, index), as: { try $0.get("hash") })
    else { throw SatchelError.storeDamaged(tr("a node of the ledger's tree is missing.")) }
    return hash
  }

  var tree: MerkleTree { MerkleTree(completeRoot: node) }

  func frontier(at length: Int) throws -> MerkleFrontier {
    guard let frontier = MerkleFrontier(length: length, roots: try tree.cover(0..<length)) else {
      throw SatchelError.storeDamaged(tr("the ledger's tree cannot be read."))
    }
    return frontier
  }

  func checkpoint() throws -> Checkpoint {
    let length = try ledgerLength()
    return Checkpoint(length: length, root: try tree.root(length: length))
  }

  func ledgerHas(_ checkpoint: Checkpoint) throws -> Bool {
    try checkpoint.length <= ledgerLength()
      && tree.root(length: checkpoint.length) == checkpoint.root
  }

  /// A checkpoint as one word, for a script or an app to hand back.
  func cursor(at length: Int) throws -> String { "\(length)-\(try tree.root(length: length))" }

  /// Nil unless the ledger has that cursor.
  func position(ofCursor cursor: String) throws -> Int? {
    let parts = cursor.trimmed.split(separator: "-")
    guard parts.count == 2, let length = Int(digits: parts[0].utf8),
      let root = Digest(hex: String(parts[1])),
      try ledgerHas(Checkpoint(length: length, root: root))
    else { return nil }
    return length
  }

  /// The lengths at which a package, a backup or a time-stamp was made, ascending.
  func evidenceLengths() throws -> [Int] {
    try reader.all("SELECT length FROM evidence ORDER BY length") { try $0.get("length") }
  }

  /// The positions of the entries that tell of a restore.
  func restoreEntries() throws -> [Int] {
    try reader.all("SELECT entry FROM restores ORDER BY entry") { try $0.get("entry") }
  }

  /// Nodes sort in the order in which they are completed, so the table only ever grows at its end.
  fileprivate static func key(_ level: Int, _ index: Int) -> Int {
    let bitsForLevel = 6
    let endOfSubtree = (index + 1) << level
    return endOfSubtree << bitsForLevel | level
  }
}

extension DepotWriteTransaction {
  func insertLedgerLine(_ line: Bytes, at position: Int) throws {
    try writer.run("INSERT INTO ledger (position, line) VALUES (?, ?)", position, line)
  }

  func insertNode(_ hash: Digest, level: Int, index: Int) throws {
    guard level >= Self.lowestStoredLevel else { return }
    try writer.run("INSERT INTO tree (node, hash) VALUES (?, ?)", Self.key(level, index), hash)
  }

  /// Returns the position that was the last.
  func replaceLastEntry(of report: ReportID, with position: Int) throws -> Int? {
    let last: Int? = try reader.first(
      """
      SELECT coalesce(last_entry, (SELECT max(entry) FROM (
        SELECT entries ->> '$[#-1]' AS entry FROM operations WHERE report = ?1 AND json_valid(entries)
        UNION ALL SELECT entry FROM reviews WHERE report = ?1
        UNION ALL SELECT entry FROM uploads WHERE report = ?1))) AS last
      FROM reports WHERE id = ?1
      """, report
    ) { try $0.optional("last") }
    try writer.run("UPDATE reports SET last_entry = ? WHERE id = ?", position, report)
    return last
  }

  func recordRestore(entry: Int) throws {
    try writer.run("INSERT INTO restores (entry) VALUES (?)", entry)
  }

  /// Every later package then proves that it follows from the ledger at this length.
  func recordEvidence(length: Int) throws {
    try writer.run("INSERT OR IGNORE INTO evidence (length) VALUES (?)", length)
  }
}
