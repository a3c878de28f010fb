import SatchelCore
import SatchelPlatform

/// A sheet whose header row has been found. Every table that people bring is read through here.
package struct Table: Sendable {
  /// What was assumed in reading it, in a person's words.
  package var assumptions: [String] = []
  package var warnings: [Warning] = []
  let name: String?
  let headerRow: Int
  /// Each column's heading in lower case, from left to right.
  let headings: [(column: Int, name: String)]
  let rows: [Sheet.Row]

  private static var separatorNames: [UInt8: String] {
    [44: tr("commas"), 59: tr("semicolons"), 9: tr("tabs"), 124: tr("bars")]
  }
  /// The header is looked for in this many rows.
  static let searchedRows = 50

  /// Reads a file as a person saved it. Its header is the first row with all of `required`.
  ///
  /// - Parameter encoding: Of a text file that is not in UTF-8.
  package init(saved bytes: Bytes, encoding: String? = nil, required: [String]) throws {
    if Workbook.recognises(bytes) {
      try self.init(Workbook(bytes), required: required)
    } else if bytes.starts(with: Workbook.oldFormatMark) {
      throw SatchelError.invalid(
        tr("It is an old .xls workbook, or one with a password."),
        hint: tr("Save it as .xlsx with no password, or as CSV."))
    } else {
      try self.init(text: bytes, encoding: encoding, required: required)
    }
  }

  /// From the first visible sheet that has the header.
  private init(_ workbook: Workbook, required: [String]) throws {
    let sheets = try workbook.tabs.indices.filter { !workbook.tabs[$0].isHidden }.prefix(100).map {
      try workbook.sheet($0)
    }
    let fitting = sheets.filter { Self.header(in: $0, required)?.found.count == required.count }
    try self.init(fitting.first ?? sheets.first ?? Sheet(), required: required)
    let others = fitting.dropFirst().compactMap(\.name).joined(separator: ", ")
    assumptions.insert(
      tr(
        "the sheet \(name ?? "") of a workbook\(others.isEmpty ? "" : tr(" (and not \(others))"))"),
      at: 0)
    if !others.isEmpty {
      warnings += [
        Warning(
          .notConverted,
          tr(
            "Only the sheet \(name ?? "") was read. These look like the same kind of table: \(others)."
          )
        )
      ]
    }
  }

  private init(text bytes: Bytes, encoding: String?, required: [String]) throws {
    guard !bytes.starts(with: "%PDF".utf8) else {
      throw SatchelError.invalid(
        tr("It is not a table that Satchel can read."),
        hint: tr("Save it as CSV or as an Excel workbook (.xlsx)."))
    }
    var text = try bytes.savedText(in: encoding)[...]
    var candidates = Bytes(",;\t|")
    // Excel reads a first line such as `sep=;`, so some programs write one.
    let firstLine = text.prefix { $0 != .lineFeed && $0 != 13 }
    let declaration = Bytes(firstLine.filter { $0 != UInt8(ascii: "\"") })
    if declaration.count > 4, Bytes(declaration.prefix(4)).text.lowercased() == "sep=" {
      candidates = [declaration[4]]
      text = text.dropFirst(firstLine.count)
    }
    var reader = DelimitedText(text, separatedByOneOf: candidates, headings: required)
    try self.init(reader.read(), required: required)
    let separator = Self.separatorNames[reader.separator] ?? "\"\([reader.separator].text)\""
    assumptions.insert(tr("\(encoding ?? "UTF-8") text with \(separator)"), at: 0)
  }

  init(_ sheet: Sheet, required: [String]) throws {
    let best = Self.header(in: sheet, required)
    guard let header = best?.row, best?.found.count == required.count else {
      let missing = required.filter { best?.found.contains($0) != true }.joined(separator: ", ")
      throw SatchelError.invalid(
        best.map {
          tr("row \($0.row.number) looks like the header, but has no column named: \(missing).")
        }
          ?? (sheet.rows.isEmpty ? tr("It is empty.") : tr("No row is a header.")),
        hint: tr("It needs a header row with the columns: \(required.joined(separator: ", "))."))
    }
    name = sheet.name
    headerRow = header.number
    headings = header.cells.map { ($0.key, $0.value.text.asNewName.folded) }.sorted { $0.0 < $1.0 }
    rows = sheet.rows.filter { $0.number > header.number }
    assumptions = [tr("the header in row \(header.number)")]
    warnings = Self.warnings(onHidden: sheet, rows, headings)
  }

  func column(_ name: String) -> Int? { headings.first { $0.name == name }?.column }

  /// Empty rows, with the faults that any table can have: a heading used twice, a cell under no
  /// heading, or a cell that a workbook could not work out.
  func checkedRows<Value>() -> Rows<Value> {
    var result = Rows<Value>()
    var seen = Set<String>()
    for (column, name) in headings where !seen.insert(name).inserted {
      result.fault(
        row: headerRow, column: Sheet.letters(ofColumn: column),
        tr("The heading \(name) is used twice."))
    }
    let names = Dictionary(uniqueKeysWithValues: headings.map { ($0.column, $0.name) })
    for row in rows {
      // To the left of the first heading there are only row numbers and margin notes.
      for (column, cell) in row.cells.sorted(by: { $0.key < $1.key })
      where column >= headings[0].column {
        if let reason = cell.fault ?? cell.spoilage
          ?? (names[column] == nil
            ? tr(
              "It has no heading. Give it one, or put the text that has a separator in it in quotes."
            )
            : nil)
        {
          result.fault(
            row: row.number, column: names[column] ?? Sheet.letters(ofColumn: column), reason)
        }
      }
    }
    return result
  }

  /// The first row with the most of the required headings.
  static func header(in sheet: Sheet, _ required: [String]) -> (row: Sheet.Row, found: [String])? {
    sheet.rows.prefix(searchedRows).map { row in
      (row, required.filter(Set(row.cells.values.map(\.text.asNewName.folded)).contains))
    }
    .filter { !$0.1.isEmpty }.max { $0.1.count < $1.1.count }
  }
}
