import SatchelCore

/// Reads CSV and its relatives as spreadsheets save them and as people type them.
package struct DelimitedText {
  private static let quote: UInt8 = 34
  private static let space: UInt8 = 32

  private let text: ArraySlice<UInt8>
  let separator: UInt8
  private var offset: Int
  private var rowNumber = 0

  private init(_ text: ArraySlice<UInt8>, separator: UInt8) {
    self.text = text
    self.separator = separator
    offset = text.startIndex
  }

  /// Takes the separator under which a row has the most of these headings, and then the most cells.
  /// With no headings, the first row decides. Of equally good ones it takes the first.
  init(_ text: ArraySlice<UInt8>, separatedByOneOf candidates: Bytes, headings: [String] = []) {
    let scored = candidates.map { separator in
      var reader = Self(text, separator: separator)
      return (separator: separator, score: reader.bestHeader(with: headings))
    }
    self.init(text, separator: scored.max { $0.score < $1.score }?.separator ?? UInt8(ascii: ","))
  }

  mutating func read() throws -> Sheet {
    var sheet = Sheet()
    var cellCount = 0
    while let texts = try nextRow() {
      var row = Sheet.Row(number: rowNumber)
      for (column, cell) in texts.map({ Sheet.Cell($0) }).enumerated() where !cell.text.isEmpty {
        row.cells[column] = cell
      }
      cellCount += row.cells.count
      try Limit.tableCells.check(cellCount)
      if !row.cells.isEmpty { sheet.rows.append(row) }
    }
    return sheet
  }

  /// Goes through the rows of a form's list, and keeps none. The first has the headings.
  package static func forEachRow(inList text: Bytes, _ visit: ([String]) throws -> Void) throws {
    var reader = Self(text[...], separatedByOneOf: Bytes(",;\t"))
    while let cells = try reader.nextRow() { try visit(cells) }
  }

  /// A fault further down must not hide the header, so the search ends there.
  private mutating func bestHeader(with headings: [String]) -> (found: Int, width: Int) {
    var best = (found: 0, width: 0)
    for _ in 0..<(headings.isEmpty ? 1 : Table.searchedRows) {
      guard let cells = try? nextRow() else { break }
      let names = Set(cells.map(\.headingKey))
      let score = (found: headings.count { names.contains($0.headingKey) }, width: cells.count)
      if score.found > best.found || best.width == 0 { best = score }
    }
    return best
  }

  /// The next row that is not empty, without the spaces round its cells.
  private mutating func nextRow() throws -> [String]? {
    while offset < text.endIndex {
      rowNumber += 1
      let cells = try cells(ofRow: rowNumber).map(\.trimmed)
      if cells.contains(where: { !$0.isEmpty }) { return cells }
    }
    return nil
  }

  private mutating func cells(ofRow number: Int) throws -> [String] {
    var cells: [String] = []
    repeat {
      cells.append(try field(row: number, column: cells.count))
      try Limit.tableCells.check(cells.count)
    } while consume(separator)
    _ = consume(13)
    _ = consume(10)
    return cells
  }

  private var isAtBoundary: Bool {
    offset == text.endIndex || text[offset] == separator || text[offset] == 10 || text[offset] == 13
  }

  private mutating func field(row: Int, column: Int) throws -> String {
    while consume(Self.space) {}
    // ="007" is how some programs keep a spreadsheet from dropping zeros.
    if text[offset...].starts(with: [61, Self.quote]) { offset += 1 }
    guard consume(Self.quote) else {
      let start = offset
      while !isAtBoundary { offset += 1 }
      return String(decoding: text[start..<offset], as: UTF8.self)
    }
    var content = Bytes()
    while offset < text.endIndex {
      if consume(Self.quote) {
        if consume(Self.quote) {
          content.append(Self.quote)
        } else {
          return try closed(content, row: row, column: column)
        }
      } else if consume(13) {
        _ = consume(10)
        content.append(10)
      } else {
        content.append(text[offset])
        offset += 1
      }
    }
    throw Self.badQuotes(row: row, column: column)
  }

  private mutating func closed(_ content: Bytes, row: Int, column: Int) throws -> String {
    while consume(Self.space) {}
    // Otherwise a quote that was never closed would swallow rows up to the next one.
    guard isAtBoundary else { throw Self.badQuotes(row: row, column: column) }
    let isWrapped =
      content.count >= 3 && content.starts(with: [61, Self.quote]) && content.last == Self.quote
    return isWrapped ? Bytes(content.dropFirst(2).dropLast()).text : content.text
  }

  private mutating func consume(_ byte: UInt8) -> Bool {
    guard offset < text.endIndex, text[offset] == byte else { return false }
    offset += 1
    return true
  }

  private static func badQuotes(row: Int, column: Int) -> SatchelError {
    .invalid(
      tr(
        "row \(row), column \(Sheet.letters(ofColumn: column)): a quote opens here and does not close at the end of the cell."
      ),
      hint: tr("Put the whole cell in quotes, and write each quote inside it twice."))
  }
}
