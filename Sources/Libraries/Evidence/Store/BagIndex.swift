import SatchelCore
import SatchelStorage

/// The hashes of a package's files, and the content of those that are read again. A package can
/// hold millions, so they are kept in a scratch database.
final class BagIndex {
  /// It sorts after every name that goes on from a prefix.
  private static let lastCharacter = "\u{10ffff}"

  /// What all names within the bag start with. Every other call leaves it out.
  private(set) var root = ""
  private let sql: SQLWriter
  private var lastPiece = 0
  private var lastPieceOfLastFile = 0

  init() throws {
    sql = try ScratchDatabase.open(
      schema: """
        CREATE TABLE pieces (number INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
        -- The content is in the pieces after `start`, up to `end`. That is null if it is not kept.
        CREATE TABLE files (
          name TEXT PRIMARY KEY, hash BLOB NOT NULL, start INTEGER NOT NULL, end INTEGER,
          listed INTEGER NOT NULL DEFAULT 0, named INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
        """)
  }

  /// Keeps a piece of the file that will be added next.
  func keep(_ piece: Bytes) throws {
    lastPiece = try sql.insert("INSERT INTO pieces (bytes) VALUES (?)", piece)
  }

  /// Returns false if the name is taken.
  ///
  /// - Parameter isKept: Whether all its pieces were.
  func add(_ name: String, hash: Digest, isKept: Bool) throws -> Bool {
    defer { lastPieceOfLastFile = lastPiece }
    return try sql.run(
      "INSERT OR IGNORE INTO files (name, hash, start, end) VALUES (?, ?, ?, ?)", name, hash,
      lastPieceOfLastFile, isKept ? lastPiece : nil) == 1
  }

  /// Takes the folder nearest the top that holds `name` as the bag. Returns false if there is none.
  func findRoot(holding name: String) throws -> Bool {
    let found: String? = try sql.first(
      "SELECT name FROM files WHERE name = ?1 OR name GLOB '*/' || ?1 ORDER BY length(name), name LIMIT 1",
      name
    ) { try $0.get("name") }
    root = String(found?.dropLast(name.count) ?? "")
    return found != nil
  }

  func hash(of name: String) throws -> Digest? {
    try sql.first("SELECT hash FROM files WHERE name = ?", root + name) { try $0.get("hash") }
  }

  /// Nil if it is missing or was not kept.
  func content(of name: String) throws -> Bytes? {
    var content = Bytes()
    return try forEachPiece(of: name) { content += $0 } ? content : nil
  }

  /// Skips empty lines. Returns false if the file is missing or was not kept.
  func forEachLine(of name: String, _ body: (Bytes) throws -> Void) throws -> Bool {
    var line = Bytes()
    func endLine() throws {
      if !line.isEmpty { try body(line) }
      line = []
    }
    let isThere = try forEachPiece(of: name) { piece in
      for (index, part) in piece.split(separator: .lineFeed, omittingEmptySubsequences: false)
        .enumerated()
      {
        if index > 0 { try endLine() }
        line += part
      }
    }
    try endLine()
    return isThere
  }

  /// In the order of their names.
  func forEachName(
    under prefix: String, endingIn suffix: String = "", _ body: (String) throws -> Void
  ) throws {
    try sql.forEach(
      "SELECT name FROM files WHERE name >= ? AND name < ? AND name GLOB ? ORDER BY name",
      root + prefix,
      root + prefix + Self.lastCharacter, "*" + suffix
    ) { try body(withinBag($0.get("name"))) }
  }

  func markListed(_ name: String) throws {
    try sql.run("UPDATE files SET listed = 1 WHERE name = ?", root + name)
  }

  /// Notes that a signed record or the ledger names the file.
  func markNamed(_ name: String) throws {
    try sql.run("UPDATE files SET named = 1 WHERE name = ? AND NOT named", root + name)
  }

  /// - Parameter pattern: As for SQLite's `GLOB`.
  func unnamedFiles(matching pattern: String) throws -> [String] {
    try sql.all(
      "SELECT name FROM files WHERE NOT named AND substr(name, length(?1) + 1) GLOB ?2 ORDER BY name",
      root, pattern
    ) { withinBag(try $0.get("name")) }
  }

  /// Those within the bag, and then those beside it.
  func unlistedNames() throws -> [String] {
    let names: [String] = try sql.all("SELECT name FROM files WHERE NOT listed ORDER BY name") {
      try $0.get("name")
    }
    return names.filter { $0.hasPrefix(root) }.map(withinBag) + names.filter { !$0.hasPrefix(root) }
  }

  private func withinBag(_ name: String) -> String {
    String(decoding: name.utf8.dropFirst(root.utf8.count), as: UTF8.self)
  }

  /// Returns false if the file is missing or was not kept. One that is has at least one piece.
  @discardableResult
  func forEachPiece(of name: String, _ body: (Bytes) throws -> Void) throws -> Bool {
    var isThere = false
    try sql.forEach(
      "SELECT bytes FROM files CROSS JOIN pieces ON number > start AND number <= end WHERE name = ? ORDER BY number",
      root + name
    ) {
      isThere = true
      try body($0.get("bytes"))
    }
    return isThere
  }
}
