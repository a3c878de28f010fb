import SatchelCore

/// Conditions on answers, made ready for one form. Those on the questions of one repeat must all hold
/// for the same entry.
struct AnswerFilter: Sendable {
  /// In the order of the conditions.
  let all: [AnswerTest]
  /// By the name of their table.
  let tests: [String: [AnswerTest]]

  init(_ conditions: [AnswerCondition], among columns: [AnswerTable.Column]) throws {
    try Limit.answerConditions.check(conditions.count)
    all = try conditions.map { try AnswerTest($0, on: columns.column(named: $0.field)) }
    tests = Dictionary(grouping: all, by: \.column.table)
  }

  func matches(_ cells: CellLines) -> Bool {
    tests.allSatisfy { table, tests in
      guard !table.isEmpty else {
        return tests.allSatisfy { $0.holds(for: cells.cell(of: $0.column.field)) }
      }
      let count = cells.cell(of: CellLines.counter(of: table))?.count ?? 0
      let answers = tests.map { cells.cell(of: $0.column.field)?.entries ?? [] }
      return (0..<count).contains { entry in
        zip(tests, answers).allSatisfy { $0.holds(for: entry < $1.count ? $1[entry] : nil) }
      }
    }
  }
}

/// One condition, with its value read as its question's type.
struct AnswerTest: Sendable {
  let column: AnswerTable.Column
  /// Set if the value is none of its question's choices. A flagged report can still have it.
  let unknownChoice: SatchelError?
  private let comparison: AnswerCondition.Comparison
  private let key: String
  /// Those of the choices that the value stands for. Several can have one label.
  private let choiceKeys: Set<String>
  private let number: Double?
  private let day: CalendarDay?

  init(_ condition: AnswerCondition, on column: AnswerTable.Column) throws {
    self.column = column
    comparison = condition.comparison
    let chosen = column.choices(meantBy: condition.value)
    choiceKeys = Set(chosen.map { AnswerCell.abridged($0).matchKey })
    let value = chosen.first ?? condition.value
    key = AnswerCell.abridged(value).matchKey
    number = NumberSpelling(value).number?.double
    let takesDay = [.date, .dateTime, .unknown].contains(column.kind) && LocalTime(value) == nil
    day = takesDay && number == nil ? CalendarDay(typed: value) : nil

    let isRange = comparison != .equal && comparison != .notEqual
    let needsChoice = !isRange && !value.isEmpty && !column.choices.isEmpty
    unknownChoice = needsChoice && chosen.isEmpty ? column.noSuchChoice(value) : nil
    guard !value.isEmpty || isRange else { return }
    if value.isEmpty || (number == nil && column.holdsNumbers) {
      throw SatchelError.invalid(
        tr("\(condition.description.abridged(to: 200)) needs a number\(value.doubt)."),
        hint: tr("Write it like 2.5 or -1200, with no unit."))
    }
    if column.kind == .date, day == nil {
      throw SatchelError.invalid(
        tr("\(condition.description.abridged(to: 200)) needs a date\(value.doubt)."),
        hint: tr("Write it like 2027-03-04."))
    }
  }

  /// Of several choices, one is enough. What is not equal is all that is left, no answer too.
  func holds(for cell: AnswerCell?) -> Bool {
    switch comparison {
    case .equal: isEqual(cell)
    case .notEqual: !isEqual(cell)
    case .below: orders(of: cell).contains { $0 < 0 }
    case .atMost: orders(of: cell).contains { $0 <= 0 }
    case .above: orders(of: cell).contains { $0 > 0 }
    case .atLeast: orders(of: cell).contains { $0 >= 0 }
    }
  }

  private func isEqual(_ cell: AnswerCell?) -> Bool {
    let items = cell?.items ?? []
    guard !key.isEmpty else { return items.isEmpty }
    return items.contains { given, shown in
      if let answer = given.number, let number, choiceKeys.count < 2 {
        return answer.double == number
      }
      if day != nil, order(of: given) == 0 { return true }
      let givenKey = given.plainText.matchKey
      guard choiceKeys.isEmpty else { return choiceKeys.contains(givenKey) }
      let label = shown.readable ?? shown.plainText
      return givenKey == key || label.matchKey == key
    }
  }

  private func orders(of cell: AnswerCell?) -> [Int] {
    cell?.items.compactMap { order(of: $0.given) } ?? []
  }

  /// Below zero if the answer comes before the value. Nil if the two cannot be compared.
  private func order(of answer: JSONValue) -> Int? {
    func compare<Value: Comparable>(_ left: Value, _ right: Value) -> Int {
      left < right ? -1 : left == right ? 0 : 1
    }
    if let day { return CalendarDay(String(answer.plainText.prefix(10))).map { compare($0, day) } }
    if let number {
      return (answer.number ?? NumberSpelling(answer.plainText).number).map {
        compare($0.double, number)
      }
    }
    return compare(answer.plainText.matchKey, key)
  }
}

extension AnswerTable.Column {
  /// A label can look like another choice's name, so the closest reading wins.
  fileprivate func choices(meantBy typed: String) -> [String] {
    guard !typed.isEmpty else { return [] }
    let readings = [
      choices.filter { $0.value == typed },
      choices.filter { $0.label == typed },
      choices.filter { $0.value.matchKey == typed.matchKey },
      choices.filter { $0.label.matchKey == typed.matchKey },
    ]
    return readings.first { !$0.isEmpty }?.map(\.value) ?? []
  }

  fileprivate func noSuchChoice(_ typed: String) -> SatchelError {
    let suggestion = typed.suggestion(among: choices.flatMap { [$0.value, $0.label] })
    let names = choices.map { $0.label == $0.value ? $0.value : "\($0.value) (\($0.label))" }
    return .invalid(
      tr("\(typed.abridged(to: 100)) is not among the choices of \(field).\(suggestion)"),
      hint: tr("Its choices are: \(names.joined(separator: ", ").abridged(to: 500))."))
  }
}
