import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Lays reports out as a workbook: one sheet of reports, one for each list of objects, and one of
/// photos.
struct ReportWorkbook {
  private let book: WorkbookWriter
  private let warnings: [Warning]

  init(_ rows: ReportRows, makeSpool: @escaping () -> Spool) throws {
    let book = WorkbookWriter(makeSpool: makeSpool)
    let columns = try ReportColumns(rows)
    self.book = book
    warnings = columns.warnings
    let reports = try book.addSheet("Reports", headings: columns.headings)
    let photos = try book.addSheet(
      "Photos",
      headings: ["reportId", "file", "name", "field", "caption", "reduced", "missing", "sha256"])
    let lists = Dictionary(
      uniqueKeysWithValues: try columns.lists.map { list in
        (
          list.name,
          (
            sheet: try book.addSheet(
              list.name,
              headings: (["reportId", "#"] + list.columns.names).followed(byNew: list.choices.names)
            ),
            columns: list.columns, choices: list.choices
          )
        )
      })
    try rows.visit { row in
      let id = TableValue.json(row.head.reportID.json)
      try reports.add(
        columns.values(of: row) { name, entries, asGiven in
          guard let list = lists[name] else { return .array(entries) }
          for (number, entry) in zip(1..., entries) {
            try list.sheet.add(
              [id, .json(number.json)] + list.columns.values(of: AnswerColumns.flatten(entry))
                + list.choices.values(of: AnswerColumns.flatten(asGiven[number - 1])))
          }
          return .string(
            forTheRecord { "\(entries.count.counted("row")) in the sheet \(list.sheet.name)" })
        })
      for (photo, file) in row.photos {
        let link: TableValue =
          file.map { rows.hasPhotoFiles ? .link($0, to: $0) : .json($0.json) } ?? .empty
        let facts = [
          photo.name.json, photo.field?.json, photo.caption?.json, photo.isReduced.json,
          (file == nil).json, photo.sha256.json,
        ]
        try photos.add([id, link] + facts.map { $0.map(TableValue.json) ?? .empty })
      }
    }
    try rows.visitUnvisited { try reports.add(columns.values(ofUnvisited: $0, at: $1)) }
    guard !rows.questions.isEmpty else { return }
    let questions = try book.addSheet("Questions", headings: ["name", "label"])
    for (name, label) in rows.questions {
      try questions.add([.json(name.json), .json(label.json)])
    }
  }

  func write(to sink: ByteSink) throws -> [Warning] { try warnings + book.write(to: sink) }
}
