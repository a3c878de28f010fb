import SatchelCore
import SatchelPlatform

/// A sheet whose header row has been found. Every table that people bring is read through here.
package struct Table: Sendable {
  /// What was assumed in reading it, in a person's words.
  package var assumptions: [String] = []
  package var warnings: [Warning] = []
  let name: String?

  /// Each column's heading in lower case, from left to right.
  let headings: [(column: Int, name: String)]
  let rows: [Sheet.Row]
  /// The row of the headings, as they are spelt.
  let header: Sheet.Row

  private static var separatorNames: [UInt8: String] {
    [44: tr("commas"), 59: tr("semicolons"), 9: tr("tabs"), 124: tr("bars")]
  }
  /// The header is looked for in this many rows.
  static let searchedRows = 50

  /// Reads a file as a person saved it. Its header is the first row with all of `required`.
  package init(saved bytes: Bytes, required: [String], _ options: ReadingOptions = ReadingOptions())
    throws
  {
    if Workbook.recognises(bytes) {
      try self.init(Workbook(bytes), required: required, options)
    } else if bytes.starts(with: Workbook.oldFormatMark) {
      throw SatchelError.invalid(
        tr("It is an old .xls workbook, or one with a password."),
        hint: tr("Save it as .xlsx with no password, or as CSV."))
    } else {
      try self.init(text: bytes, required: required, options)
    }
  }

  /// From the one visible sheet that has the header, or the one that is named.
  private init(_ workbook: Workbook, required: [String], _ options: ReadingOptions) throws {
    let tabs = workbook.tabs
    let chosen = tabs.indices.filter { index in
      options.sheet.map { $0.matchKey == tabs[index].name.matchKey } ?? !tabs[index].isHidden
    }
    if let name = options.sheet, chosen.isEmpty {
      throw SatchelError.invalid(
        tr("It has no sheet \(name.abridged(to: 60))."),
        hint: tr("It has: \(tabs.map(\.name).joined(separator: ", ").abridged(to: 500))."))
    }
    let sheets = try chosen.prefix(100).map { try workbook.sheet($0) }
    let fitting = sheets.filter {
      required.isEmpty || Self.header(in: $0, required)?.found.count == required.count
    }
    // A template that is waiting for its rows is no rival.
    let filled = fitting.filter {
      $0.rows.last?.number != Self.header(in: $0, required)?.row.number
    }
    guard filled.count <= 1 else {
      let names = filled.compactMap(\.name).joined(separator: ", ")
      throw SatchelError(
        .inputInvalid, tr("More than one of its sheets fits, so nothing was changed: \(names)."),
        remedy: .nameSheet)
    }
    try self.init(
      filled.first ?? fitting.first ?? sheets.first ?? Sheet(), required: required,
      options)
    assumptions.insert(tr("the sheet \(name ?? "") of a workbook"), at: 0)
  }

  private init(text bytes: Bytes, required: [String], _ options: ReadingOptions) throws {
    let encoding = options.encoding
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
    try self.init(reader.read(), required: required, options)
    let separator = Self.separatorNames[reader.separator] ?? "\"\([reader.separator].text)\""
    assumptions.insert(tr("\(encoding ?? "UTF-8") text with \(separator)"), at: 0)
  }

  init(_ sheet: Sheet, required: [String], _ options: ReadingOptions) throws {
    let best = Self.header(in: sheet, required)
    let isEnough = best?.found.count == required.count || options.toleratesMissingHeadings
    guard let header = best?.row ?? sheet.rows.first, isEnough else {
      let missing = required.filter { best?.found.contains($0) != true }.joined(separator: ", ")
      throw SatchelError.invalid(
        best.map {
          tr("row \($0.row.number) looks like the header, but has no column named: \(missing).")
        }
          ?? (sheet.rows.isEmpty ? tr("It is empty.") : tr("No row is a header.")),
        hint: tr("It needs a header row with the columns: \(required.joined(separator: ", "))."))
    }
    name = sheet.name
    self.header = header
    let all = header.cells.map { (column: $0.key, name: $0.value.text.asNewName.folded) }.sorted(
      on: \.column)
    // What its author has hidden may not be meant for inspectors, and cannot be taken back from them.
    func isLeftOut(_ column: Int) -> Bool {
      !options.readsHiddenColumns && sheet.hiddenColumns.contains { $0.contains(column) }
        && !(required + options.keyColumns).map(\.headingKey).contains(header[column].headingKey)
    }
    headings = all.filter { !isLeftOut($0.column) }
    rows = sheet.rows.filter { $0.number > header.number }.compactMap { row in
      let cells = sheet.hiddenColumns.isEmpty ? row.cells : row.cells.filter { !isLeftOut($0.key) }
      return cells.isEmpty ? nil : Sheet.Row(number: row.number, cells: cells)
    }
    assumptions = [tr("the header in row \(header.number)")]
    warnings = Self.warnings(
      onHidden: sheet, rows, columnsLeftOut: all.filter { isLeftOut($0.column) }.map(\.name))
  }

  func column(_ name: String) -> Int? { headings.first { $0.name == name }?.column }

  func heading(of column: Int) -> String { headings.first { $0.column == column }?.name ?? "" }

  /// Empty rows, with the faults that any table can have: a heading used twice, a cell under no
  /// heading, or a cell that a workbook could not work out.
  func checkedRows<Value>() -> Rows<Value> {
    var result = Rows<Value>()
    var seen = Set<String>()
    for (column, name) in headings where !seen.insert(name).inserted {
      result.fault(
        row: header.number, column: Sheet.letters(ofColumn: column),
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
      let keys = Set(row.cells.values.map(\.text.headingKey))
      return (row, required.filter { keys.contains($0.headingKey) })
    }
    .filter { !$0.1.isEmpty }.max { $0.1.count < $1.1.count }
  }
}

extension String {
  /// The same for all the ways in which people spell one heading.
  var headingKey: String { asNewName.folded.replacing(" ", with: "_") }
}
