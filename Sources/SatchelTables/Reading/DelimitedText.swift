import SatchelCore

/// Reads CSV and its relatives as spreadsheets save them and as people type them.
struct DelimitedText {
  private static let quote: UInt8 = 34
  private static let space: UInt8 = 32

  private let text: ArraySlice<UInt8>
  private let separator: UInt8
  private var offset: Int

  init(_ text: ArraySlice<UInt8>, separator: UInt8) {
    self.text = text
    self.separator = separator
    offset = text.startIndex
  }

  mutating func read(maxRows: Int = .max) throws -> Sheet {
    var sheet = Sheet()
    var number = 0
    var cellCount = 0
    while offset < text.endIndex, sheet.rows.count < maxRows {
      number += 1
      var row = Sheet.Row(number: number)
      var column = 0
      repeat {
        let cell = Sheet.Cell(try field(row: number, column: column))
        if !cell.text.isEmpty { row.cells[column] = cell }
        column += 1
      } while take(separator)
      _ = take(13)
      _ = take(10)
      cellCount += row.cells.count
      try Limit.tableCells.check(cellCount)
      if !row.cells.isEmpty { sheet.rows.append(row) }
    }
    return sheet
  }

  private var isAtBoundary: Bool {
    offset == text.endIndex || text[offset] == separator || text[offset] == 10 || text[offset] == 13
  }

  private mutating func field(row: Int, column: Int) throws -> String {
    while take(Self.space) {}
    // ="007" is how some programs keep a spreadsheet from dropping zeros.
    if text[offset...].starts(with: [61, Self.quote]) { offset += 1 }
    guard take(Self.quote) else {
      let start = offset
      while !isAtBoundary { offset += 1 }
      return String(decoding: text[start..<offset], as: UTF8.self)
    }
    var content = Bytes()
    while offset < text.endIndex {
      if take(Self.quote) {
        if take(Self.quote) {
          content.append(Self.quote)
        } else {
          return try closed(content, row: row, column: column)
        }
      } else if take(13) {
        _ = take(10)
        content.append(10)
      } else {
        content.append(text[offset])
        offset += 1
      }
    }
    throw Self.badQuotes(row: row, column: column)
  }

  private mutating func closed(_ content: Bytes, row: Int, column: Int) throws -> String {
    while take(Self.space) {}
    // Otherwise a quote that was never closed would swallow rows up to the next one.
    guard isAtBoundary else { throw Self.badQuotes(row: row, column: column) }
    let isWrapped =
      content.count >= 3 && content.starts(with: [61, Self.quote]) && content.last == Self.quote
    return isWrapped ? Bytes(content.dropFirst(2).dropLast()).text : content.text
  }

  private mutating func take(_ byte: UInt8) -> Bool {
    guard offset < text.endIndex, text[offset] == byte else { return false }
    offset += 1
    return true
  }

  private static func badQuotes(row: Int, column: Int) -> SatchelError {
    .invalid(
      "row \(row), column \(Sheet.letters(ofColumn: column)): a quote opens here and does not close at the end of the cell.",
      hint: "Put the whole cell in quotes, and write each quote inside it twice.")
  }
}
