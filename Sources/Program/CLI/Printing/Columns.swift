/// The widths of a table's columns.
struct Columns {
  /// One very long cell must not push its whole column across the screen.
  private static let widestCell = 60

  private var widths: [Int] = []

  mutating func fit(_ row: [String]) {
    if widths.isEmpty { widths = row.map { _ in 0 } }
    for (column, cell) in zip(widths.indices, row) {
      let width = Self.width(Screen.safe(cell))
      if width <= Self.widestCell { widths[column] = max(widths[column], width) }
    }
  }

  func align(_ row: [String]) -> String {
    let cells = zip(row.map(Screen.safe), widths).map { cell, width in
      cell + String(repeating: " ", count: max(0, width - Self.width(cell)))
    }
    var line = cells.joined(separator: "  ")
    while line.last == " " { line.removeLast() }
    return line
  }

  private static func width(_ text: String) -> Int {
    guard !text.utf8.allSatisfy({ $0 < 128 }) else { return text.utf8.count }
    return text.count
      + text.unicodeScalars.count {
        $0.properties.isEmojiPresentation || ("\u{2e80}"..."\u{d7a3}").contains($0)
          || ("\u{ff01}"..."\u{ff60}").contains($0)
      }
  }
}
