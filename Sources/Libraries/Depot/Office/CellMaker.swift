import SatchelCore
import SatchelFormat

/// Makes a report's cells from its row, for one version of a form.
struct CellMaker: Sendable {
  let places: [TableLayout.PlaceQuestion]
  private let outline: FormOutline
  private let layout: TableLayout
  /// For each table, the key of its number of entries, and that of each column.
  private let keys: [(counter: String, columns: [String])]

  init(_ outline: FormOutline) {
    self.outline = outline
    layout = TableLayout([outline])
    places = layout.places
    keys = layout.tables.map { table in
      let lead = table.name.isEmpty ? "" : "\(table.name)."
      return (
        CellLines.key(of: CellLines.counter(of: table.name)),
        table.columns.map { CellLines.key(of: lead + $0.name) }
      )
    }
  }

  func table(of row: ReportRow) -> TableRow { row.filling(layout, by: outline, withPaths: false) }

  func cells(of row: TableRow) -> CellLines {
    var cells = CellLines()
    for case (let key, let cell?) in zip(keys[0].columns, row.entries[0].cells) {
      cells.add(AnswerCell(cell), under: key)
    }
    for stray in row.strays where stray.table == 0 && stray.isLeftOut {
      let cell = TableRow.Cell(given: stray.value, shown: stray.value)
      cells.add(AnswerCell(cell), under: CellLines.key(of: stray.name))
    }
    for (table, entries) in Dictionary(grouping: row.entries.dropFirst(), by: \.table) {
      let count = entries.count.json
      cells.add(AnswerCell(given: count, shown: count), under: keys[table].counter)
      for (column, key) in keys[table].columns.enumerated()
      where entries.contains(where: { $0.cells[column] != nil }) {
        cells.add(
          AnswerCell(entries: entries.map { $0.cells[column].map(AnswerCell.init) }), under: key)
      }
    }
    return cells
  }
}
