import SatchelCore

/// Forms can work only with dates such as 2027-03-04, and numbers such as 1200.5.
extension Table {
  /// For each column that has only dates, or only numbers, in some other spelling: its cells in that one.
  mutating func respellings<Value>(_ options: ReadingOptions, faults: inout Rows<Value>) -> [Int:
    [String?]]
  {
    var found: [Int: [String?]] = [:]
    var twofold: [[String: String?]]?
    for (column, name) in headings where !["name", EntityChange.label].contains(name) {
      let typed = rows.compactMap { $0.cells[column] }.filter { $0.day == nil && $0.number == nil }
      if typed.allSatisfy(\.isDate), typed.contains(where: { CalendarDay($0.text) == nil }) {
        found[column] = days(in: name, order: options.dateOrder, faults: &faults).map {
          $0?.description
        }
      } else if typed.contains(where: { $0.text.utf8.contains(UInt8(ascii: ",")) }),
        typed.allSatisfy(\.isNumber)
      {
        twofold = twofold ?? twofoldNumbers(decimalMark: options.decimalMark)
        found[column] = zip(rows, twofold ?? []).map { row, readings in
          guard let settled = readings[name] else { return row.cells[column]?.plainNumber }
          if settled == nil {
            faults.faultTwofoldNumber(row[column], row: row.number, column: name)
          }
          return settled
        }
        assumptions.append(tr("numbers in the column \(name)"))
      }
    }
    return found
  }
}

extension Sheet.Cell {
  /// With a short year it could as well be a code.
  fileprivate var isDate: Bool {
    let spelling = DateSpelling(text, isMonthFirst: nil)
    return (spelling.dayFirst ?? spelling.monthFirst).map { text.contains(String($0.year)) } == true
  }

  fileprivate var isNumber: Bool {
    let spelling = NumberSpelling(text)
    return spelling.number != nil || spelling.readings != nil
  }

  /// Nil if it needs no respelling.
  fileprivate var plainNumber: String? {
    number == nil && !text.allSatisfy(\.isNumber) ? NumberSpelling(text).number?.literal : nil
  }
}
