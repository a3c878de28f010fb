import SatchelCore
import SatchelStorage

/// The entries that some reports have in one table, end to end. Outside any repeat each report is one.
struct IndexedEntries: Sendable {
  typealias People = [(name: String, reports: [Int])]

  /// The report of each.
  private(set) var owners: [Int] = []
  /// By report, where its entries are.
  private var ranges: [Range<Int>]
  private let isRepeat: Bool

  init(of table: String, in reports: [Int], _ sql: SQLReader) throws {
    isRepeat = !table.isEmpty
    ranges = Array(repeating: 0..<0, count: (reports.max() ?? 0) + 1)
    var counts = ranges.map { _ in table.isEmpty ? 1 : 0 }
    for (cell, numbers) in isRepeat
      ? try AnswerColumns.groups(of: CellLines.counter(of: table), sql) : []
    {
      for number in numbers where number < counts.count { counts[number] = cell.count ?? 0 }
    }
    for report in reports {
      ranges[report] = owners.count..<owners.count + counts[report]
      owners += repeatElement(report, count: counts[report])
    }
  }

  /// Each answer with the entries that have it. The same one can come again.
  func answers(among groups: [AnswerColumns.Group]) -> [(cell: AnswerCell, entries: [Int])] {
    var answers: [(cell: AnswerCell, entries: [Int])] = []
    for (whole, numbers) in groups {
      for case (let position, let cell?) in (isRepeat ? whole.entries : [whole]).enumerated() {
        let entries = numbers.compactMap {
          $0 < ranges.count ? ranges[$0].dropFirst(position).first : nil
        }
        if !entries.isEmpty { answers.append((cell, entries)) }
      }
    }
    return answers
  }

  /// - Parameter people: Nil unless it is also to be summed up for each of them.
  func summary(of column: AnswerTable.Column, _ groups: [AnswerColumns.Group], by people: People?)
    -> QuestionSummary
  {
    let answers = answers(among: groups)
    let all = AnswerSummary(
      of: column, answers.map { ($0.cell, $0.entries.count) }, total: owners.count)
    guard let people else { return QuestionSummary(column: column, all: all) }

    var personOfEntry = owners.map { _ in 0 }
    var totals = people.map { _ in 0 }
    for (person, own) in people.enumerated() {
      for entry in own.reports.lazy.flatMap({ ranges[$0] }) {
        personOfEntry[entry] = person
        totals[person] += 1
      }
    }
    var shares = people.map { _ in [(cell: AnswerCell, count: Int)]() }
    for (cell, entries) in answers {
      for entry in entries { shares[personOfEntry[entry]].append((cell, 1)) }
    }
    let parts = people.indices.map {
      (people[$0].name, AnswerSummary(of: column, shares[$0], total: totals[$0]))
    }
    return QuestionSummary(column: column, all: all, byPerson: parts)
  }
}
