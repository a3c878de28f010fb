import SatchelCore
import SatchelStorage

/// The index's answers once more, by question. Sorting or counting by one question then reads only that
/// one, and not every answer of every report.
///
/// The reports are taken in blocks, by their numbers. A block is always written whole, from its reports' rows.
enum AnswerColumns {
  /// A cell, with the numbers of the reports that have it.
  typealias Group = (cell: AnswerCell, numbers: [Int])

  private static let blockSize = 256

  static func block(of number: Int) -> Int { number / blockSize }

  static func isLast(inBlock number: Int) -> Bool { (number + 1).isMultiple(of: blockSize) }

  /// The same cell can come again, from another block.
  static func groups(of field: String, _ sql: SQLReader) throws -> [Group] {
    try groups(in: blocks(of: field, sql))
  }

  static func blocks(of field: String, _ sql: SQLReader) throws -> [Bytes] {
    try sql.all(
      "SELECT cells FROM columns WHERE question = ? ORDER BY block", CellLines.key(of: field)
    ) { try $0.get("cells") }
  }

  static func groups(in blocks: [Bytes]) throws -> [Group] {
    try blocks.flatMap { block in
      try (JSONValue(parsing: block).array ?? []).compactMap(\.array).map { group in
        (AnswerCell(json: group[0]), group.dropFirst().compactMap { $0.number?.int })
      }
    }
  }

  static func write(block: Int, _ sql: SQLWriter) throws {
    var numbersByLine: [Line: Bytes] = [:]
    try sql.forEach(
      "SELECT number, cells FROM answers WHERE number >= ? AND number < ?", block * blockSize,
      (block + 1) * blockSize
    ) { row in
      let number = Bytes(",\(try row.get("number") as Int)")
      for line in CellLines(bytes: try row.get("cells")).lines {
        numbersByLine[Line(bytes: line), default: []] += number
      }
    }

    var columns: [Line: Bytes] = [:]
    for (line, numbers) in numbersByLine {
      let (key, cell) = CellLines.parts(of: line.bytes)
      var group = Bytes(",[")
      group += cell
      group += numbers
      group += "]".utf8
      columns[Line(bytes: key), default: []] += group
    }
    try sql.run("DELETE FROM columns WHERE block = ?", block)
    for (key, groups) in columns {
      try sql.run(
        "INSERT INTO columns (question, block, cells) VALUES (?, ?, ?)", Bytes(key.bytes).text,
        block,
        Bytes("[") + groups.dropFirst() + Bytes("]"))
    }
  }

  /// A slice by itself is hashed byte by byte.
  private struct Line: Hashable {
    let bytes: ArraySlice<UInt8>

    func hash(into hasher: inout Hasher) { bytes.withUnsafeBytes { hasher.combine(bytes: $0) } }
  }
}
