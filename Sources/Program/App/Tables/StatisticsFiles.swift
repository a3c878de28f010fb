import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelTables

/// Writes a file for Stata or SPSS, and one beside it for each repeat, with labels for questions and choices.
///
/// Both formats give each variable's type and width before the first row, so the reports are read at least twice.
struct StatisticsFiles: TableWriter {
  let package: StatisticsPackage

  var needs: TableNeeds { TableNeeds(labels: true) }

  func write(_ rows: any ReportRows, to output: TableOutput) throws -> [Warning] {
    let tables = FlatTable.all(of: rows.shape)
    var surveys = tables.map { $0.headings.map(ColumnSurvey.init) }
    var counts = tables.map { _ in 0 }
    try forEachRow(of: rows, in: tables) { table, values in
      counts[table] += 1
      for (index, value) in values.enumerated() { surveys[table][index].note(value) }
    }

    if surveys.joined().contains(where: { package.keepsApart(textOf: $0.width) }) {
      try forEachRow(of: rows, in: tables) { table, values in
        for (index, value) in values.enumerated()
        where package.keepsApart(textOf: surveys[table][index].width) {
          surveys[table][index].longTexts.insert(value.withoutLabels.json.plainText)
        }
      }
    }

    let spools = tables.dropFirst().map { _ in output.makeSpool() }
    let repeatSinks = spools.map { spool -> ByteSink in { _ = try spool.append($0) } }
    let sinks = [output.sink] + repeatSinks
    let files = try tables.indices.map { index in
      try ReadStatFile(
        package, title: rows.shape.form.title, variables: package.variables(for: surveys[index]),
        rowCount: counts[index], to: sinks[index])
    }
    try forEachRow(of: rows, in: tables) { try files[$0].add($1) }
    for file in files { try file.finish() }
    for (table, spool) in zip(tables.dropFirst(), spools) {
      try output.addRepeat(table.name, package.fileExtension, spool.finish())
    }

    let cut = surveys.joined().filter { $0.width > package.longestText }.map(\.heading.name).joined(
      separator: ", ")
    guard !cut.isEmpty else { return [] }
    return [
      Warning(
        .limitExceeded,
        tr(
          "Some answers to \(cut) are longer than SPSS can hold, and are cut. The format csv has them whole."
        ))
    ]
  }

  private func forEachRow(
    of rows: any ReportRows, in tables: [FlatTable],
    _ body: (_ table: Int, [TableValue]) throws -> Void
  ) throws {
    try rows.gather(into: [(Int, [TableValue])]()) { gathered, row in
      for entry in row.table.entries {
        let table = tables[entry.table]
        // A repeat has a file of its own, so its column only counts the entries.
        let values = zip(table.headings, table.values(of: entry, in: row)).map { heading, value in
          heading.column?.table == nil
            ? value : value.json.array.map { TableValue($0.count) } ?? value
        }
        gathered.append((entry.table, values))
      }
    } consume: { gathered in
      for (table, values) in gathered { try body(table, values) }
    }
    try tables[0].forEachFurtherRow(of: rows) { try body(0, $0) }
  }
}
