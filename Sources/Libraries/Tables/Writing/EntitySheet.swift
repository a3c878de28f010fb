import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// An entity list as a table for people, which can be changed and loaded again.
package struct EntitySheet {
  /// Goes through the rows. At a head office each has its depot's name.
  package typealias Pass = (_ visit: (EntityRow, _ depot: String?) throws -> Void) throws -> Void

  private let list: EntityList
  private let isWorkbook: Bool
  private let namesDepots: Bool

  /// - Parameter name: That of the file, whose ending says what to write.
  package init(of list: EntityList, forFileNamed name: Path, namesDepots: Bool = false) throws {
    guard ["csv", "xlsx"].contains(name.fileExtension) else {
      throw SatchelError.invalid(
        tr("A list cannot be written as \(name.name)."),
        hint: tr("End the file's name in .csv or .xlsx."))
    }
    self.list = list
    self.namesDepots = namesDepots
    isWorkbook = name.fileExtension == "xlsx"
  }

  /// Returns how many rows it has.
  package func write(_ pass: Pass, to sink: ByteSink, scratch: ScratchFolder) throws -> Int {
    // Not translated: programs read these, and no property's name begins with two underscores.
    let headings =
      ["name", "label"] + list.properties + [
        "__version", namesDepots ? "__depot" : EntityInput.stateColumn,
      ]
    var count = 0
    func values(_ row: EntityRow, _ depot: String?) -> [JSONValue] {
      count += 1
      let texts = [row.name, row.label] + list.properties.map { row[$0] }
      return texts.map { $0.isEmpty ? .null : .string($0) } + [
        row.version.json, (depot ?? row.state).json,
      ]
    }
    if isWorkbook {
      let workbook = WorkbookWriter(makeSpool: scratch.makeSpool)
      let sheet = try workbook.addSheet(list.name, headings: headings)
      try pass { try sheet.add(values($0, $1).map { TableValue($0) }) }
      _ = try workbook.write(to: sink)
    } else {
      var text = CSVTables.byteOrderMark
      CSVLine.forSpreadsheets.append(headings.map(\.json), to: &text)
      try pass { CSVLine.forSpreadsheets.append(values($0, $1), to: &text) }
      try text.withUnsafeBytes(sink)
    }
    return count
  }
}
