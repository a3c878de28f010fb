import SatchelCore
import SatchelTables

/// What one column's values turn out to be. A column has a type only if every value fits it.
struct ColumnSurvey {
  enum Content { case number, day, time, timeOfDay, text }

  /// Stata's limit for one variable.
  private static let mostChoices = 65_000

  let heading: FlatTable.Heading
  /// The bytes of its longest value as text.
  private(set) var width = 0
  /// A question's choices, the oldest version's first, so that each keeps its place in later tables.
  private(set) var choices: [(name: String, labels: [String])] = []
  /// Gathered only where one of them is long.
  var longTexts = Set<String>()
  private var positions: [String: Int] = [:]
  private var seen: Content?

  init(_ heading: FlatTable.Heading) {
    self.heading = heading
    guard heading.kind != .list else { return }
    for list in heading.column?.choiceLists.reversed() ?? [] {
      for name in list.values { note(choice: name, label: list.label(of: name)) }
    }
  }

  var hasChoices: Bool {
    heading.kind != .list && heading.column?.choiceLists.isEmpty == false
      && choices.count <= Self.mostChoices
  }

  var content: Content {
    if let seen { return seen }
    return switch heading.kind {
    case .integer, .decimal, .boolean, .repeating: .number
    case .date: .day
    case .dateTime: .time
    case .time: .timeOfDay
    default: .text
    }
  }

  mutating func note(_ given: TableValue) {
    let value = given.withoutLabels
    let content: Content
    switch value.typed {
    case .empty: return
    case .boolean: content = .number
    case .number(let number): content = number.fitsDouble ? .number : .text
    case .day: content = .day
    case .time: content = .time
    case .timeOfDay: content = .timeOfDay
    case .text: content = .text
    }
    let areDates = [content, seen].allSatisfy { $0 == .day || $0 == .time }
    seen = seen.isNil(or: content) ? content : areDates ? .time : .text
    width = max(width, value.json.plainText.utf8.count)
    guard hasChoices else { return }
    note(choice: value.json.plainText, label: given.json == value.json ? nil : given.json.string)
  }

  /// A choice that has meant different things has all their labels.
  private mutating func note(choice name: String, label: String?) {
    if positions[name] == nil {
      positions[name] = choices.count
      choices.append((name, []))
    }
    guard let label, let position = positions[name], case let known = choices[position].labels,
      known.count < 5, !known.contains(label)
    else { return }
    choices[position].labels.append(label)
  }
}

extension TableValue {
  /// With its choices by their names, and several of them with spaces between.
  var withoutLabels: TableValue {
    guard case .answer(let cell, let kind) = self else { return self }
    guard let items = cell.given.array, cell.given.entries == nil else {
      return TableValue(cell.given, as: kind)
    }
    return TableValue(items.map(\.plainText).joined(separator: " "))
  }
}

extension JSONNumber {
  fileprivate var fitsDouble: Bool {
    if let int { return int.magnitude <= 1 << 53 }
    return significantDigits <= 17 && double.magnitude < 1e300
      && (significantDigits == 0 || double.magnitude > 1e-300)
  }
}
