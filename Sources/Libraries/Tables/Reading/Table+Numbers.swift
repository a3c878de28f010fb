import SatchelCore

extension Table {
  /// For each row, the cells such as `1.200` that can be read as two numbers, by column. Each has a
  /// spelling that cannot, or nil if nothing settles it. As with dates, one way holds for a column.
  func twofoldNumbers(decimalMark given: DecimalMark?) -> [[String: String?]] {
    var found = rows.map { _ in [String: String?]() }
    for (column, name) in headings {
      let cells = rows.map { $0.cells[column] }
      let twofold = cells.enumerated().compactMap { index, cell in
        cell?.readings.map { (index: index, stored: cell?.number, readings: $0) }
      }
      guard !twofold.isEmpty else { continue }
      let proofs = Set(cells.compactMap { $0?.provenMark })
      let mark = given ?? (proofs.count == 1 ? proofs.first : nil)
      for (index, stored, readings) in twofold {
        let settled = mark.map { $0 == readings.mark ? readings.fraction : readings.whole }
        found[index].updateValue(stored ?? settled, forKey: name)
      }
    }
    return found
  }
}

extension Sheet.Cell {
  private var lastMark: Character? { text.last { $0 == "." || $0 == "," } }

  fileprivate var readings: (mark: DecimalMark, whole: String, fraction: String)? {
    guard let lastMark,
      let both = NumberSpelling(text, custom: lastMark == "." ? .groupingPoint : .unknown).readings
    else { return nil }
    return (lastMark == "." ? .point : .comma, both.whole, both.fraction)
  }

  /// A workbook's own numbers prove nothing about what was typed as text.
  fileprivate var provenMark: DecimalMark? {
    guard number == nil, let lastMark, readings == nil, NumberSpelling(text).number != nil else {
      return nil
    }
    let partsThousands = text.count { $0 == lastMark } > 1
    return (lastMark == ".") == partsThousands ? .comma : .point
  }
}
