import SatchelCore
import SatchelTables

extension Option {
  static let dateOrder = Option(
    "--date-order dmy|mdy", "How to read 03/04/2027, where its column does not tell")
  static let decimalMark = Option(
    "--decimal-mark point|comma", "How to read 1.200, where its column does not tell")
  static let worksheet = Option(
    "--sheet NAME", "The sheet to read, of a workbook in which several fit")
  static let hiddenColumns = Option("--hidden-columns", "Read a workbook's hidden columns too")
}

extension Invocation {
  func readingOptions() throws -> ReadingOptions {
    var options = ReadingOptions(encoding: self[.encoding])
    options.dateOrder = try value(.dateOrder, expecting: "dmy or mdy") {
      DateOrder(rawValue: $0.lowercased())
    }
    options.decimalMark = try value(.decimalMark, expecting: "point or comma") {
      DecimalMark(rawValue: $0.lowercased())
    }
    options.sheet = self[.worksheet]
    options.readsHiddenColumns = has(.hiddenColumns)
    return options
  }
}
