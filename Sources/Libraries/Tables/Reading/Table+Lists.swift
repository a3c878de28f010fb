import SatchelCore

extension Table {
  /// A form's list, as a person saved it.
  package struct List: Sendable {
    /// It is empty if the file is.
    package let text: Bytes
    /// Of each item, as the person's spreadsheet numbers it.
    package let rowNumbers: [Int]
    package let warnings: [Warning]
  }

  /// Reads a form's list as a plan is read, and writes it in the form that a phone can read.
  ///
  /// - Parameter columns: Those that the form names. They tell the header from a title above it.
  package static func list(saved bytes: Bytes, columns: [String], encoding: String?) throws -> List
  {
    var options = ReadingOptions(encoding: encoding)
    options.toleratesMissingHeadings = true
    let table = try Table(saved: bytes, required: columns, options)
    try Limit.listRows.check(table.rows.count)
    try (table.checkedRows() as Rows<Never>).refuseIfFaulty()
    let spelt = table.headings.map { table.header[$0.column].asNewName }
    // JavaRosa finds a column only by the very letters with which the form names it.
    let headings = spelt.map { heading in
      columns.first { !spelt.contains($0) && $0.headingKey == heading.headingKey } ?? heading
    }
    let lines = table.rows.flatMap { row in ListText.line(table.headings.map { row[$0.column] }) }
    return List(
      text: ListText.line(headings) + lines, rowNumbers: table.rows.map(\.number),
      warnings: table.warnings)
  }
}
