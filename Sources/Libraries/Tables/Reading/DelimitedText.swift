import SatchelCore

/// Reads CSV and its relatives as spreadsheets save them and as people type them.
package struct DelimitedText {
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
      for (column, cell) in try cells(ofRow: number).map({ Sheet.Cell($0) }).enumerated()
      where !cell.text.isEmpty {
        row.cells[column] = cell
      }
      cellCount += row.cells.count
      try Limit.tableCells.check(cellCount)
      if !row.cells.isEmpty { sheet.rows.append(row) }
    }
    return sheet
  }

  /// Goes through the rows of a file as a person saved it, and keeps none. The first has the headings.
  package static func forEachRow(inSaved file: Bytes, _ visit: ([String]) throws -> Void) throws {
    let text = try DecodedText(file, guessing: true).utf8
    let headings = text.prefix(10_000).drop { $0 == 10 || $0 == 13 }.prefix { $0 != 10 && $0 != 13 }
    // Of equally common ones, `max` takes the first.
    let separator = ",;\t".utf8.max { one, other in
      headings.count { $0 == one } < headings.count { $0 == other }
    }
    var reader = Self(text[...], separator: separator ?? UInt8(ascii: ","))
    var number = 0
    while reader.offset < text.endIndex {
      number += 1
      let cells = try reader.cells(ofRow: number).map(\.trimmed)
      if cells.contains(where: { !$0.isEmpty }) { try visit(cells) }
    }
  }

  private mutating func cells(ofRow number: Int) throws -> [String] {
    var cells: [String] = []
    repeat {
      cells.append(try field(row: number, column: cells.count))
      try Limit.tableCells.check(cells.count)
    } while take(separator)
    _ = take(13)
    _ = take(10)
    return cells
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
      tr(
        "row \(row), column \(Sheet.letters(ofColumn: column)): a quote opens here and does not close at the end of the cell."
      ),
      hint: tr("Put the whole cell in quotes, and write each quote inside it twice."))
  }
}
