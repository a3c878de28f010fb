import SatchelCore
import SatchelFormat

/// A table of reports in which a person has changed cells: one that was exported, or any with the
/// reports' IDs, their revisions and some answers. A workbook's sheets of repeats are read too.
package struct CorrectionTable: Sendable {
  /// The row of one report, or of one entry of a repeat.
  struct Row: Sendable {
    let sheet: Int
    let cells: Sheet.Row
    /// Such as `/house[2]`. Empty for the report itself.
    let path: String
  }

  package let assumptions: [String]
  let options: ReadingOptions
  /// For each sheet, its columns by their headings.
  private(set) var headings: [[(column: Int, name: String)]] = []
  private(set) var rows: [ReportID: [Row]] = [:]
  private(set) var revisions: [ReportID: (number: Int, row: Int)] = [:]
  /// It has no corrections yet, and only the faults met in reading.
  private(set) var faults = Rows<Correction>()

  package var reports: Set<ReportID> { Set(rows.keys) }
  /// Whether it can have a column of 0 and 1 for each choice.
  package var splitsChoices: Bool { headings.joined().contains { $0.name.contains("/") } }

  package init(saved bytes: Bytes, _ given: ReadingOptions) throws {
    var options = given
    // People hide columns to get them out of the way, and no secret leaves the depot here.
    options.readsHiddenColumns = true
    self.options = options
    let main = try Table(
      saved: bytes, required: [OwnColumn.reportId, .revision].map(\.rawValue), options)
    assumptions = main.assumptions
    for table in try [main] + Self.repeats(in: bytes, beside: main, options) { read(table) }
  }

  private static func repeats(in bytes: Bytes, beside main: Table, _ options: ReadingOptions) throws
    -> [Table]
  {
    guard Workbook.recognises(bytes) else { return [] }
    let book = try Workbook(bytes)
    let required = [OwnColumn.reportId, .key, .parentKey].map(\.rawValue)
    try Limit.tableSheets.check(book.tabs.count)
    let sheets = try book.tabs.indices.filter { book.tabs[$0].name != main.name }.map {
      try book.sheet($0)
    }
    // A repeat's sheet that has lost one of its keys must not lose its corrections unseen.
    let marks = [OwnColumn.key.rawValue, OwnColumn.parentKey.rawValue, "#"]
    return try sheets.filter {
      Table.header(in: $0, marks) != nil && Table.header(in: $0, required) != nil
    }.map { sheet in
      try locatingErrors(in: tr("the sheet \(sheet.name ?? "") of a workbook")) {
        try Table(sheet, required: required, options)
      }
    }
  }

  private mutating func read(_ table: Table) {
    func column(_ own: OwnColumn) -> Int? {
      table.headings.first { $0.name.headingKey == own.rawValue.headingKey }?.column
    }
    let (id, revision) = (column(.reportId), headings.isEmpty ? column(.revision) : nil)
    let key = column(.parentKey) == nil ? nil : column(.key)
    let sheet = headings.count
    headings.append(table.headings.map { ($0.column, table.header[$0.column]) })
    for (name, same) in Dictionary(grouping: headings[sheet], by: \.name) where same.count > 1 {
      faults.fault(
        row: table.header.number, column: Sheet.letters(ofColumn: same[1].column),
        tr("The heading \(name) is used twice."))
    }

    var seen = Set<String>()
    for row in table.rows {
      // An assignment with no report, and a report that has gone, have rows with no revision.
      let isGone =
        revision != nil && row[revision].isEmpty
        && ["void", "erased"].contains(row[column(.review)])
      guard !isGone, !row[id].isEmpty || !row[revision].isEmpty else { continue }
      guard let report = ReportID(row[id].folded) else {
        faults.fault(
          row: row.number, column: "reportId",
          tr("It needs the whole ID of a report, as an exported table has it."))
        continue
      }
      let path = String(row[key].drop { $0 != "/" })
      guard seen.insert("\(report)\(path)").inserted else {
        faults.fault(
          row: row.number, column: "reportId",
          tr("An earlier row is for the same report. Keep only one of them."))
        continue
      }
      rows[report, default: []].append(Row(sheet: sheet, cells: row, path: path))
      guard revision != nil else { continue }
      // A data frame with a gap in a column writes its whole numbers as `1.0`.
      if let number = NumberSpelling(row[revision]).number.flatMap({ Int(exactly: $0.double) }),
        (revisions[report]?.number).isNil(or: number)
      {
        revisions[report] = (number, row.number)
      } else {
        faults.fault(
          row: row.number, column: "revision",
          tr("It needs the report's revision, as an exported table has it."))
      }
    }
  }
}
