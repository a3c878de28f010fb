import SatchelCore
import SatchelStorage

/// The `WHERE` of a query on the index. A person's text is only ever among its arguments.
struct Conditions {
  private var clauses: [String] = []
  private(set) var arguments: [(any SQLValue)?] = []

  var sql: String { clauses.isEmpty ? "1" : clauses.joined(separator: " AND ") }

  mutating func add(_ clause: String, _ values: any SQLValue...) {
    clauses.append(clause)
    arguments += values
  }

  /// Unless there is no value.
  mutating func add(_ clause: String, ifGiven value: (any SQLValue)?) {
    if let value { add(clause, value) }
  }

  /// On the table `reports`.
  init(reports filter: ReportFilter) {
    add("reports.form = ?", ifGiven: filter.formID)
    add("reports.account = ?", ifGiven: filter.account)
    add("filled_by = ? COLLATE NOCASE", ifGiven: filter.filledBy?.asNewName)
    add("assignment = ?", ifGiven: filter.assignmentID)
    add("received >= ?", ifGiven: filter.from.map(Timestamp.init(startOfReaders:)))
    add("received < ?", ifGiven: filter.until.map { Timestamp(startOfReaders: $0).adding(days: 1) })
    add("filled_day >= ?", ifGiven: filter.filledFrom?.daysSince1970)
    add("filled_day <= ?", ifGiven: filter.filledUntil?.daysSince1970)
    add("review = ?", ifGiven: filter.review)
    if filter.review == nil, !filter.includesVoid { add("review IS NOT 'void'") }
    if !filter.includesUnaccepted { add("review IS NOT NULL") }
    if filter.onlyUnaccepted { add("review IS NULL") }
    if filter.onlyFlagged { add("flags > 0") }
    if filter.onlyMissingPhotos { add("missing > 0") }
    add(
      "+number IN (SELECT rowid FROM words WHERE words MATCH ?)",
      ifGiven: filter.text.map { SearchQuery($0).forIndex })
    add(filter.plan, on: "assignment")
  }

  /// On the table `plan`.
  init(plan filter: PlanFilter, today: CalendarDay) {
    add("plan.form = ?", ifGiven: filter.formID)
    add("plan.account = ?", ifGiven: filter.account)
    add(filter.state == .cancelled ? "cancelled" : "NOT cancelled")
    if filter.state == .done { add("done") }
    if filter.state == .open || filter.state == .overdue { add("NOT done") }
    if filter.state == .overdue { add("due < ?", today.daysSince1970) }
    add(filter.values, on: "plan.id")
  }

  private mutating func add(_ values: [(column: String, value: String)], on id: String) {
    for (column, value) in values {
      add("\(id) IN (SELECT id FROM plan_cells WHERE name = ? AND key = ?)", column, value.matchKey)
    }
  }
}
