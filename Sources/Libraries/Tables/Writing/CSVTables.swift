import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Writes reports as CSV, and each repeat as a table of its own if that is wanted.
struct CSVTables {
  /// Excel knows UTF-8 only by this.
  static let byteOrderMark: Bytes = [0xef, 0xbb, 0xbf]

  let rows: any ReportRows

  func write(to output: TableOutput) throws {
    let all = FlatTable.all(of: rows.shape)
    // A repeat with no entries still gets its file, so that a script finds the same files each time.
    let tables = rows.shape.options.splitsRepeats ? all : [all[0]]
    let spools = tables.dropFirst().map { _ in output.makeSpool() }
    func write(_ texts: [Bytes]) throws {
      try output.write(texts[0])
      for (spool, text) in zip(spools, texts.dropFirst()) { try spool.append(text) }
    }

    try write(
      tables.map { Self.byteOrderMark + Self.line($0.headings.map { TableValue($0.name) }) })
    try rows.gather(into: tables.map { _ in Bytes() }) { texts, row in
      for entry in row.table.entries where entry.table < tables.count {
        let values = tables[entry.table].values(of: entry, in: row)
        CSVLine.forSpreadsheets.append(values.lazy.map(\.json), to: &texts[entry.table])
      }
    } consume: {
      try write($0)
    }
    try tables[0].forEachFurtherRow(of: rows) { try output.write(Self.line($0)) }
    for (table, spool) in zip(tables.dropFirst(), spools) {
      try output.addRepeat(table.name, "csv", spool.finish())
    }
  }

  private static func line(_ values: [TableValue]) -> Bytes {
    var text = Bytes()
    CSVLine.forSpreadsheets.append(values.lazy.map(\.json), to: &text)
    return text
  }
}
