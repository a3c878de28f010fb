import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Writes reports as RFC 4180, and each repeat as a table of its own if that is wanted.
struct CSVTables {
  /// Excel knows UTF-8 only by this.
  private static let byteOrderMark: Bytes = [0xef, 0xbb, 0xbf]
  private static let mostRepeats = 200

  /// One entry of a repeat.
  private struct Entry {
    /// Dotted, and led by those of the repeats that it is in.
    let name: String
    /// From 1, and `2.1` for the first entry inside the second.
    let number: [Int]
    let field: FormField?
    let shown: [(String, JSONValue)]
    let given: [(String, JSONValue)]
  }

  let rows: ReportRows
  let makeSpool: () -> Spool

  func write(_ emit: (Bytes) throws -> Void) throws -> [Warning] {
    let columns = try ReportColumns(rows)
    try emit(Self.byteOrderMark + Self.line(columns.headings.map(\.json)))
    try rows.visit { try emit(Self.line(columns.values(of: $0).map(\.json))) }
    try rows.visitUnvisited {
      try emit(Self.line(columns.values(ofUnvisited: $0, at: $1).map(\.json)))
    }
    if rows.options.splitsRepeats { try writeRepeats() }
    return columns.warnings
  }

  private func writeRepeats() throws {
    var tables: [String: (answers: AnswerColumns, choices: ChoiceColumns, spool: Spool)] = [:]
    func open(_ name: String, _ field: FormField?) {
      guard tables[name] == nil, tables.count < Self.mostRepeats else { return }
      tables[name] = (
        AnswerColumns(field), ChoiceColumns(rows.options.splitsChoices ? field : nil), makeSpool()
      )
    }
    // A repeat with no entries still gets its file, so that a script finds the same files each time.
    func openRepeats(in group: FormField?, under prefix: String) {
      for field in group?.leaves ?? [] where field.entry?.isGroup == true {
        open(prefix + field.name, field.entry)
        openRepeats(in: field.entry, under: "\(prefix)\(field.name).")
      }
    }
    openRepeats(in: rows.forms.last?.root, under: "")
    try rows.visit { row in
      for entry in entries(of: row) {
        open(entry.name, entry.field)
        for (name, _) in entry.given { tables[entry.name]?.answers.add(name) }
        tables[entry.name]?.choices.note(entry.given)
      }
    }
    for table in tables.values {
      let headings = (["reportId", "#"] + table.answers.names).followed(byNew: table.choices.names)
      try table.spool.append(Self.byteOrderMark + Self.line(headings.map(\.json)))
    }
    try rows.visit { row in
      for entry in entries(of: row) {
        guard let table = tables[entry.name] else { continue }
        let place = [
          row.head.reportID.json, entry.number.map { "\($0)" }.joined(separator: ".").json,
        ]
        let values = table.answers.values(of: entry.shown) + table.choices.values(of: entry.given)
        try table.spool.append(Self.line(place + values.map(\.json)))
      }
    }
    for (name, table) in tables.sorted(by: { $0.key < $1.key }) {
      try rows.writeRepeat(name, table.spool.finish())
    }
  }

  private func entries(of row: ReportRow) -> [Entry] {
    let given = row.answers.payload
    let whole = Entry(
      name: "", number: [], field: rows.forms.last?.root,
      shown: AnswerColumns.flatten(row.labelled ?? given),
      given: AnswerColumns.flatten(given))
    return entries(in: whole)
  }

  private func entries(in parent: Entry) -> [Entry] {
    zip(parent.shown, parent.given).flatMap { shown, given -> [Entry] in
      guard let items = ReportColumns.entries(of: given.1) else { return [] }
      return zip(items, shown.1.array ?? []).enumerated().flatMap { index, item -> [Entry] in
        let entry = Entry(
          name: parent.name.isEmpty ? given.0 : "\(parent.name).\(given.0)",
          number: parent.number + [index + 1],
          field: parent.field?.field(at: given.0)?.entry, shown: AnswerColumns.flatten(item.1),
          given: AnswerColumns.flatten(item.0))
        return [entry] + entries(in: entry)
      }
    }
  }

  private static func line(_ values: [JSONValue]) -> Bytes {
    values.map(field).joined(separator: [44]) + [13, 10]
  }

  private static func field(_ value: JSONValue) -> Bytes {
    var text = value.isNull ? [] : value.string.map(Bytes.init) ?? value.compact
    // A spreadsheet would run such text as a formula.
    if value.string != nil, let first = text.first, "=+-@\t\r".utf8.contains(first) {
      text.insert(39, at: 0)
    }
    let quote = UInt8(ascii: "\"")
    let space = UInt8(ascii: " ")
    let hasSpecial = text.contains {
      $0 == quote || $0 == UInt8(ascii: ",") || $0 == UInt8(ascii: ";") || $0 < space
    }
    guard hasSpecial || text.first == space || text.last == space else { return text }
    let withQuotesDoubled = text.flatMap { $0 == quote ? [quote, quote] : [$0] }
    return [quote] + withQuotesDoubled + [quote]
  }
}
