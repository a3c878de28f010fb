import SatchelCore

extension Table {
  /// Reads the rows of an entity list: `label`, optionally `name`, and a property in each further
  /// column. A table that only changes rows can do without the label.
  package static func entities(saved bytes: Bytes, _ given: ReadingOptions = ReadingOptions())
    throws
    -> (rows: Rows<EntityInput>, assumptions: [String], warnings: [Warning])
  {
    var options = given
    options.keyColumns = ["name", "__id", EntityInput.stateColumn]
    var table: Table
    do {
      table = try Table(saved: bytes, required: [EntityChange.label], options)
    } catch let refusal {
      guard let named = try? Table(saved: bytes, required: ["name"], options) else { throw refusal }
      table = named
    }
    try Limit.listRows.check(table.rows.count)
    var result: Rows<EntityInput> = table.checkedRows()
    // ODK Central's export has the name under `__id`.
    let nameColumn = table.column("name") ?? table.column("__id")
    let stateColumn = table.column(EntityInput.stateColumn)
    let properties = table.properties(faults: &result)
    // In an export, a cell in doubt can be one that nobody has touched.
    var doubts = stateColumn == nil ? result : Rows()
    let respelt = table.respellings(options, faults: &doubts)
    if stateColumn == nil { result = doubts }
    let columnNames = properties.map { table.heading(of: $0.column) }
    for (index, row) in table.rows.enumerated() {
      if table.isEntityFootnote(at: index, nameColumn: nameColumn) {
        result.fault(
          row: row.number, column: EntityChange.label,
          tr("It looks like a total or a note. Delete the row, or give it a name."))
      }
      let cells = properties.map { row.cells[$0.column] ?? Sheet.Cell("") }
      let isExported = !row[stateColumn].isEmpty
      let name = nameColumn.flatMap { row.cells[$0] }.map { isExported ? $0.unguarded : $0.text }
      if isExported, row[nameColumn].isEmpty {
        result.fault(
          row: row.number, column: "name",
          tr(
            "It is from an export, and has lost its name. Put that back, or empty its __state to add it as a new row."
          ))
      }
      let cellDoubts =
        stateColumn == nil ? [] : columnNames.map { doubts.fault(inRow: row.number, column: $0) }
      var input = EntityInput(
        name: name?.asNewName ?? "", state: row[stateColumn],
        cells: zip(properties, cells).map {
          ($0.name, respelt[$0.column]?[index] ?? $1.propertyText(isExported: isExported))
        }
      ) { index, exported in
        let isInDoubt = stateColumn != nil && cellDoubts[index] != nil && given.dateOrder == nil
        let orders = isInDoubt ? [.dayFirst, .monthFirst] : [given.dateOrder]
        return orders.contains { cells[index].isUntouched(.string(exported), order: $0) }
      }
      input.doubts = cellDoubts
      result.append(input, row: row.number)
    }
    return (result, table.assumptions, table.allWarnings)
  }

  /// Forms find a property by its very letters, so its heading keeps its capitals.
  private func properties(faults: inout Rows<EntityInput>) -> [(column: Int, name: String)] {
    var seen = Set<String>()
    return headings.filter { $0.name != "name" && !$0.name.hasPrefix("__") }.compactMap {
      column, heading in
      let name =
        heading == EntityChange.label ? heading : header[column].asNewName.replacing(" ", with: "_")
      faults.check(row: header.number, column: Sheet.letters(ofColumn: column)) {
        guard EntityList.isProperty(name) else {
          throw SatchelError.invalid(
            tr(
              "\"\(name.abridged(to: 100))\" cannot name a property. Begin with a letter, and use only letters, digits, - and _."
            ))
        }
        guard seen.insert(name.folded).inserted else {
          throw SatchelError.invalid(tr("The heading \(name) is used twice."))
        }
      }
      return (column, name)
    }
  }

  /// A row's label can well begin with "Total", so only one that has nothing to name it is doubted.
  private func isEntityFootnote(at index: Int, nameColumn: Int?) -> Bool {
    let row = rows[index]
    guard row[nameColumn].isEmpty || row[column(EntityChange.label)].isEmpty else { return false }
    let key = row[nameColumn].isEmpty ? column(EntityChange.label) : nameColumn
    return index == rows.count - 1 && isFootnote(at: index, keyColumn: key)
  }
}

extension Sheet.Cell {
  /// Forms compare dates and numbers as ODK writes them, however a workbook shows them.
  fileprivate func propertyText(isExported: Bool) -> String {
    if let day {
      let isMidnight = moment.map { $0.description.dropFirst(11).hasPrefix("00:00:00") } ?? true
      return isMidnight ? day.description : momentText.replacing(" ", with: "T")
    }
    // Zeros that a format puts in front are part of a code.
    let isPadded = text.count > 1 && text.hasPrefix("0") && text.allSatisfy(\.isNumber)
    if let value = number.flatMap(Double.init), !isPadded { return value.plain }
    return isExported ? unguarded : text
  }
}
