import SatchelCore

/// What some reports say to one question.
package struct QuestionSummary: Sendable {
  package let column: AnswerTable.Column
  package let all: AnswerSummary
  /// By who filled them in, if that is wanted.
  package var byPerson: [(person: String, summary: AnswerSummary)] = []
}

/// A question's answers, summed up. In a repeat it counts entries, and elsewhere reports.
package struct AnswerSummary: Sendable {
  package struct Count: Sendable {
    /// As a filter takes it.
    package let value: String
    package let label: String
    package fileprivate(set) var count: Int
  }

  package private(set) var answered = 0
  package let unanswered: Int
  /// Nil unless the answers are numbers, and there are some.
  package let spread: NumberSpread?
  /// Every choice in the form's order, and then any other answers, the most common first. Empty for numbers.
  package let counts: [Count]
  /// Where most answers are given only once, as a household's code is, those that are not.
  package let repeated: [Count]

  package func count(of value: String) -> Int {
    (counts.first { $0.value == value } ?? counts.first { $0.value.matchKey == value.matchKey })?
      .count ?? 0
  }

  init(of column: AnswerTable.Column, _ answers: [(cell: AnswerCell, count: Int)], total: Int) {
    var numbers: [(value: Double, count: Int)] = []
    var others: [String: Count] = [:]
    let takesNumbers = column.holdsNumbers || column.kind == .unknown
    for (cell, count) in answers {
      let items = cell.items
      if !items.isEmpty { answered += count }
      for (given, shown) in items {
        if takesNumbers, let number = (given.number ?? JSONNumber(plain: given.plainText))?.double,
          number.isFinite
        {
          numbers.append((number, count))
          guard column.kind == .unknown else { continue }
        }
        let value = column.kind == .dateTime ? String(given.plainText.prefix(10)) : given.plainText
        // Spellings that a filter takes for the same are counted together.
        let key = column.choices.isEmpty ? value.matchKey : value
        others[
          key,
          default: Count(
            value: value,
            label: given == shown && given.bool == nil ? value : shown.readable ?? shown.plainText,
            count: 0)
        ].count += count
      }
    }
    unanswered = total - answered

    let isNumeric =
      column.holdsNumbers || (takesNumbers && numbers.reduce(0) { $0 + $1.count } == answered)
    spread = isNumeric ? NumberSpread(numbers) : nil
    let listed = column.choices.map {
      Count(value: $0, label: $1, count: others.removeValue(forKey: $0)?.count ?? 0)
    }
    // Sorting a hundred thousand names that each come once would take longer than all the rest.
    let (common, single) = (
      others.values.filter { $0.count > 1 }, others.values.filter { $0.count == 1 }
    )
    let rest =
      common.sorted { ($1.count, $0.value) < ($0.count, $1.value) }
      + (single.count > 1000 ? single : single.sorted(on: \.value))
    counts = spread == nil ? listed + rest : []

    let shared =
      spread?.shared.map { Count(value: $0.plain, label: $0.plain, count: $1) }
      ?? Array(rest.prefix(common.count))
    let sharing = shared.reduce(0) { $0 + $1.count }
    let mayBeCode = column.choices.isEmpty && [.text, .integer, .unknown].contains(column.kind)
    repeated = mayBeCode && 2 * sharing <= answered ? shared : []
  }
}
