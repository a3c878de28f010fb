import SatchelCore

/// The cells of a text table or of one worksheet.
package struct Sheet: Sendable {
  package struct Cell: Equatable, Sendable {
    /// Without the spaces round it.
    package let text: String
    /// Why a workbook's cell has no usable value.
    var fault: String?
    /// The day that a workbook's cell holds, however it shows it.
    var day: CalendarDay?

    /// The same with its time, to the second.
    var moment: Timestamp?
    /// Whether a workbook holds it as text, which no spreadsheet changes by itself.
    var isText = false

    /// The number that a workbook's cell holds, however it shows it.
    var number: String?

    init(_ text: String, fault: String? = nil) {
      self.text = Self.isBlank(text) ? "" : text.trimmed
      self.fault = fault
    }

    private static func isBlank(_ text: String) -> Bool {
      !text.utf8.contains { (33..<127).contains($0) } && text.visible.allSatisfy(\.isWhitespace)
    }
  }

  package struct Row: Sendable {
    /// As a spreadsheet numbers it.
    package let number: Int
    /// By column, from 0. Empty cells are left out.
    package var cells: [Int: Cell] = [:]

    subscript(column: Int?) -> String { column.flatMap { cells[$0]?.text } ?? "" }
  }

  var name: String?
  /// Empty rows are left out.
  package var rows: [Row] = []
  var hiddenRows = Set<Int>()
  var hiddenColumns: [ClosedRange<Int>] = []

  /// `A` for 0, `AA` for 26.
  static func letters(ofColumn index: Int) -> String {
    (index >= 26 ? letters(ofColumn: index / 26 - 1) : "")
      + String(Unicode.Scalar(UInt8(65 + index % 26)))
  }
}
