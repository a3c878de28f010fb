import SatchelCore
import SatchelStorage

/// Filters and summaries, which read the index by question.
extension IndexReader {
  /// All that a filter asks, what it asks of answers too.
  func conditions(_ filter: ReportFilter) throws -> Conditions {
    var conditions = Conditions(reports: filter)
    guard !filter.answers.isEmpty else { return conditions }
    let found = try filter.answersByForm.flatMap { form, answers in
      try answers.tests.reduce(numbers(Conditions(reports: ReportFilter.everything(on: form)))) {
        try numbers(among: $0, passing: $1.value, in: $1.key)
      }
    }
    conditions.add("+number IN (SELECT value FROM json_each(?))", found.json)
    return conditions
  }

  /// - Parameter byPerson: Whether each question is also summed up for each who filled reports in.
  func summaries(of columns: [AnswerTable.Column], _ filter: ReportFilter, byPerson: Bool) throws
    -> [QuestionSummary]
  {
    let conditions = try conditions(filter)
    let numbers = try numbers(conditions)
    let people = byPerson ? try people(conditions) : [:]
    var tables: [String: IndexedEntries] = [:]
    return try columns.map { column in
      let entries = try tables[column.table] ?? IndexedEntries(of: column.table, in: numbers, sql)
      tables[column.table] = entries
      let answers = try entries.answers(to: column.field, sql)
      let all = AnswerSummary(
        of: column, answers.map { ($0.cell, $0.entries.count) }, total: entries.owners.count)
      guard byPerson else { return QuestionSummary(column: column, all: all) }

      var totals: [String: Int] = [:]
      for owner in entries.owners { totals[people[owner] ?? "", default: 0] += 1 }
      var own: [String: [(AnswerCell, Int)]] = [:]
      for (cell, places) in answers {
        for (person, part) in Dictionary(grouping: places, by: { people[entries.owners[$0]] ?? "" })
        {
          own[person, default: []].append((cell, part.count))
        }
      }
      let parts = totals.sorted(on: \.key.folded).map {
        ($0, AnswerSummary(of: column, own[$0] ?? [], total: $1))
      }
      return QuestionSummary(column: column, all: all, byPerson: parts)
    }
  }

  /// By report. One name has one spelling, as in a filter.
  private func people(_ conditions: Conditions) throws -> [Int: String] {
    var spellings: [String: String] = [:]
    let pairs: [(Int, String)] = try sql.all(
      "SELECT number, filled_by FROM reports WHERE \(conditions.sql)",
      arguments: conditions.arguments
    ) { row in
      let name: String = try row.get("filled_by")
      if spellings[name.folded] == nil { spellings[name.folded] = name }
      return (try row.get("number"), spellings[name.folded] ?? name)
    }
    return Dictionary(uniqueKeysWithValues: pairs)
  }

  private func numbers(among candidates: [Int], passing tests: [AnswerTest], in table: String)
    throws -> [Int]
  {
    let entries = try IndexedEntries(of: table, in: candidates, sql)
    var passes = entries.owners.map { _ in true }
    for (field, tests) in Dictionary(grouping: tests, by: \.column.field) {
      var verdicts = [Bool](repeating: tests.allSatisfy { $0.holds(for: nil) }, count: passes.count)
      for (cell, places) in try entries.answers(to: field, sql) {
        let verdict = tests.allSatisfy { $0.holds(for: cell) }
        for place in places { verdicts[place] = verdict }
      }
      passes = zip(passes, verdicts).map { $0 && $1 }
    }
    var found: [Int] = []
    for (owner, passes) in zip(entries.owners, passes) where passes && found.last != owner {
      found.append(owner)
    }
    return found
  }
}

/// The entries that some reports have in one table, end to end. Outside any repeat each report is one.
private struct IndexedEntries {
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
  func answers(to field: String, _ sql: SQLReader) throws -> [(cell: AnswerCell, entries: [Int])] {
    var answers: [(cell: AnswerCell, entries: [Int])] = []
    for (whole, numbers) in try AnswerColumns.groups(of: field, sql) {
      for case (let position, let cell?) in (isRepeat ? whole.entries : [whole]).enumerated() {
        let entries = numbers.compactMap {
          $0 < ranges.count ? ranges[$0].dropFirst(position).first : nil
        }
        if !entries.isEmpty { answers.append((cell, entries)) }
      }
    }
    return answers
  }
}
