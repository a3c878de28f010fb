import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Filters and summaries, which read the index by question.
extension IndexReader {
  /// All that a filter asks, what it asks of answers too.
  func conditions(_ filter: ReportFilter) throws -> Conditions {
    var conditions = Conditions(reports: filter)
    guard !filter.answers.isEmpty else { return conditions }
    let name = filter.answers.map(\.description) + filter.answersByForm.keys.sorted()
    let found =
      try memory.found[name]
      ?? filter.answersByForm.flatMap { form, answers in
        try answers.tests.reduce(numbers(Conditions(reports: ReportFilter.everything(on: form)))) {
          try numbers(among: $0, passing: $1.value, in: $1.key)
        }
      }
    memory.found[name] = found
    conditions.add("+number IN (SELECT value FROM json_each(?))", found.json)
    return conditions
  }

  /// - Parameter byPerson: Whether each question is also summed up for each who filled reports in.
  func summaries(of columns: [AnswerTable.Column], _ filter: ReportFilter, byPerson: Bool) throws
    -> [QuestionSummary]
  {
    let conditions = try conditions(filter)
    let numbers = try numbers(conditions)
    let people = byPerson ? try people(conditions) : nil
    let tables = Dictionary(
      uniqueKeysWithValues: try Set(columns.map(\.table)).map {
        ($0, try IndexedEntries(of: $0, in: numbers, sql))
      })
    var rest = columns[...]
    var summaries: [QuestionSummary] = []
    try workInOrder {
      try rest.popFirst().map { (column: $0, blocks: try AnswerColumns.blocks(of: $0.field, sql)) }
    } work: { input in
      try tables[input.column.table]?.summary(
        of: input.column, AnswerColumns.groups(in: input.blocks), by: people)
    } consume: { summary in
      if let summary { summaries.append(summary) }
    }
    return summaries
  }

  /// One name has one spelling, as in a filter.
  private func people(_ conditions: Conditions) throws -> IndexedEntries.People {
    try sql.all(
      """
      SELECT min(filled_by) AS name, json_group_array(number) AS reports FROM reports WHERE \(conditions.sql)
      GROUP BY filled_by COLLATE NOCASE
      """, arguments: conditions.arguments
    ) { try ($0.get("name"), [Int](json: $0.get("reports"))) }
  }

  private func numbers(among candidates: [Int], passing tests: [AnswerTest], in table: String)
    throws -> [Int]
  {
    let entries = try IndexedEntries(of: table, in: candidates, sql)
    var passes = entries.owners.map { _ in true }
    for (field, tests) in Dictionary(grouping: tests, by: \.column.field) {
      var verdicts = [Bool](repeating: tests.allSatisfy { $0.holds(for: nil) }, count: passes.count)
      for (cell, places) in entries.answers(among: try AnswerColumns.groups(of: field, sql)) {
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
