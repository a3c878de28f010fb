import SatchelCore

/// Which assignments are meant. Cancelled ones are only if they are asked for.
package struct PlanFilter: Sendable {
  package enum State: String, CaseIterable, Sendable {
    /// Overdue ones are open too.
    case open, overdue, done, cancelled
  }

  package var formID: String?
  package var account: String?
  package var state: State?
  package var values: [(column: String, value: String)] = []

  package init() {}

  /// The assignments that are still to be visited, beside the reports of a filter. Nil if that asks
  /// for something that only a report can have.
  init?(openBeside filter: ReportFilter) {
    let needsReport =
      filter.review != nil || filter.from != nil || filter.until != nil || filter.text != nil
      || filter.onlyFlagged || !filter.answers.isEmpty
      || filter.onlyMissingPhotos || filter.onlyUnaccepted || filter.assignmentID != nil
      || filter.changedSince > 0
    guard !needsReport else { return nil }
    formID = filter.formID
    account = filter.account
    state = .open
    values = filter.plan
  }
}

/// A column of the plan.
package struct PlanColumn: Sendable, JSONConvertible {
  package let name: String
  /// Nil if there are too many to choose from.
  package let values: [String]?

  /// Whether it is one that its author added.
  package var isDetail: Bool { !Assignment.ownColumns.contains(name) }

  init(name: String, values: [String]?) {
    self.name = name
    self.values = values
  }

  package init(json: JSONValue) throws {
    try self.init(name: json.get("name"), values: json.optional("values"))
  }
  package var json: JSONValue { .sparse(["name": name, "values": values]) }
}

/// How far the assignments with one value in a column have come.
package struct ProgressRow: Sendable {
  /// In place of a column of the plan, groups it by who filled each report in.
  package static let byPerson = "filledBy"
  package let value: String
  package let planned: Int
  package let done: Int
  /// Not done, and past its date.
  package let overdue: Int

  func less(_ part: ProgressRow) -> ProgressRow {
    ProgressRow(
      value: value, planned: planned - part.planned, done: done - part.done,
      overdue: overdue - part.overdue)
  }
}

extension [ProgressRow] {
  /// All of them as one.
  package var sum: ProgressRow {
    reduce(ProgressRow(value: "", planned: 0, done: 0, overdue: 0)) {
      ProgressRow(
        value: "", planned: $0.planned + $1.planned, done: $0.done + $1.done,
        overdue: $0.overdue + $1.overdue)
    }
  }
}

/// How many reports one person filled in on one day.
package struct DaysWork: Sendable {
  package let person: String
  package let day: CalendarDay
  package let count: Int
}

extension Assignment {
  static let ownColumns = ["account", "form", "title", "due"]

  /// Every column but its ID.
  var cells: [(name: String, value: String)] {
    Array(zip(Self.ownColumns, [account, formID, title ?? "", due?.description ?? ""]))
      + details.members.filter { !Self.ownColumns.contains($0.key.folded) }.map {
        ($0, $1.string ?? "")
      }
  }

  /// Whether each of these columns has that value.
  func has(_ values: [(column: String, value: String)]) -> Bool {
    values.allSatisfy { column, value in
      cells.contains { $0.name.folded == column.folded && $0.value.matchKey == value.matchKey }
    }
  }
}
