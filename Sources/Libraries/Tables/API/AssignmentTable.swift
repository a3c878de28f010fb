@_exported import SatchelCore
import SatchelPlatform

/// The assignments in a CSV, TSV or xlsx file, as a person saved it.
public struct AssignmentTable: Sendable {
  /// One for each row, in the file's order.
  public let assignments: [Assignment]
  /// What was assumed in reading it, such as its separator, for a person to check.
  public let assumptions: [String]
  /// What was in the file and was not used, or looks like a slip.
  public let warnings: [Warning]

  /// Reads a file with the columns `id`, `account` and `form`, and optionally `title` and `due`.
  /// Further columns become details.
  ///
  /// - Parameters:
  ///   - file: Its path.
  ///   - encoding: What a text file was saved in, as `iconv` names it. By default it is UTF-8.
  ///   - dateOrder: For dates such as 03/04/2027 that the rest of their column does not settle.
  ///   - decimalMark: The same for numbers such as 1.200.
  ///   - sheet: Which to read, of a workbook in which several fit.
  ///   - readingHiddenColumns: Whether a workbook's hidden columns go to the inspectors too.
  /// - Throws: `inputInvalid`, with faults that name row and column.
  public init(
    contentsOf file: String, encoding: String? = nil, dateOrder: DateOrder? = nil,
    decimalMark: DecimalMark? = nil, sheet: String? = nil, readingHiddenColumns: Bool = false
  )
    async throws
  {
    let table = try await runBlocking {
      var options = ReadingOptions(encoding: encoding, dateOrder: dateOrder)
      options.decimalMark = decimalMark
      options.sheet = sheet
      options.readsHiddenColumns = readingHiddenColumns
      return try Table.assignments(saved: $0.files.read(Path(file)), options)
    }
    try table.rows.refuseIfFaulty()
    assignments = table.rows.items.map(\.value)
    assumptions = table.assumptions
    warnings = table.warnings
  }
}
