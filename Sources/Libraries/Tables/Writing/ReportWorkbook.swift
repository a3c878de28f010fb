import SatchelCore
import SatchelFormat

/// Lays reports out as a workbook: one sheet of reports, one of photos, and one for each repeat.
struct ReportWorkbook {
  private static let photoHeadings = [
    "reportId", "file", "name", "field", "caption", "reduced", "missing", "sha256",
  ]

  let rows: any ReportRows

  func write(to output: TableOutput) throws -> [Warning] {
    let book = WorkbookWriter(makeSpool: output.makeSpool)
    let tables = FlatTable.all(of: rows.shape)
    let reports = try book.addSheet("Reports", headings: tables[0].headings.map(\.name))
    let photos = try book.addSheet("Photos", headings: Self.photoHeadings)
    let repeats = try tables.dropFirst().map {
      try book.addSheet($0.name, headings: $0.headings.map(\.name))
    }
    let sheets = [reports] + repeats + [photos]
    let names = sheets.map(\.name)
    let linksFiles = rows.shape.hasPhotoFiles

    try rows.gather(into: sheets.map { _ in SheetRows() }) { parts, row in
      for entry in row.table.entries {
        let table = tables[entry.table]
        var values = table.values(of: entry, in: row)
        for index in values.indices {
          guard case .answer = values[index], let inner = table.headings[index].column?.table,
            let entries = values[index].json.entries
          else { continue }
          values[index] = TableValue(
            forTheRecord { "\(entries.count.counted("row")) in the sheet \(names[inner])" })
        }
        parts[entry.table].add(values)
      }
      for file in row.files {
        parts[tables.count].add(Self.values(of: file, in: row, isLink: linksFiles))
      }
    } consume: { parts in
      for (sheet, part) in zip(sheets, parts) { try sheet.add(part) }
    }
    try tables[0].forEachFurtherRow(of: rows, reports.add)
    if rows.shape.options.labelLanguage != nil { try addQuestions(of: tables, on: names, to: book) }
    return try book.write(to: output.sink)
  }

  private static func values(of file: ReportRow.File, in row: ReportRow, isLink: Bool)
    -> [TableValue]
  {
    let photo = file.photo
    return [
      TableValue(row.id), file.path.map { isLink ? .link($0, to: $0) : TableValue($0) } ?? .empty,
      TableValue(photo.name), TableValue(photo.field), TableValue(photo.caption),
      TableValue(photo.isReduced), TableValue(file.path == nil), TableValue(photo.sha256),
    ]
  }

  private func addQuestions(
    of tables: [FlatTable], on sheetNames: [String], to book: WorkbookWriter
  ) throws {
    let questions = try book.addSheet("Questions", headings: ["name", "label", "sheet"])
    for (table, sheet) in zip(tables, sheetNames) {
      for heading in table.headings {
        guard let label = heading.column?.heading ?? heading.label else { continue }
        try questions.add([heading.name, label, sheet].map { TableValue($0) })
      }
    }
  }
}
