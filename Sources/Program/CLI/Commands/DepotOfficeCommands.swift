import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelTables

/// The office's work with what has arrived: marking it, following the plan, and tables.
enum DepotOfficeCommands {
  static let all = [mark, progress]

  private static let grouping = Option(
    "--by COLUMN", "A column of the plan, or filledBy (default: account)")

  private static let mark = Command(
    "depot mark REPORT… approved|returned|void|received",
    "Approve reports, send them back, or make them void", options: [.reason, .by]
  ) { call in
    guard let state = call.arguments.last.flatMap({ ReviewState(rawValue: $0.matchKey) }) else {
      throw call.command.misuse("The last word must be approved, returned, void or received.")
    }
    let depot = try call.depot()
    let reports = try call.arguments.dropLast().map {
      (try depot.reports.id(matching: $0), Int?.none)
    }
    let result = try depot.reviews.mark(reports, as: state, by: call.clerk, reason: call[.reason])
    return Outcome(
      .record(["review": state, "marked": result.marked, "unchanged": result.unchanged]),
      warnings: result.warnings
    ) { screen in
      let already =
        result.unchanged == 0 ? "" : " \(result.unchanged.grouped) had that mark already."
      screen.summary(
        "Marked \(result.marked.count.counted("report")) as \(state.rawValue).\(already)")
      if state == .returned {
        screen.summary("The next receipts carry it out: `satchel depot receipts DIR`.")
      }
    }
  }

  private static let progress = Command(
    "depot progress", "Say how much of the plan is done, and how much is overdue",
    options: [Option("--form ID", "Only assignments on this form"), grouping, FilterOptions.plan]
  ) { call in
    var filter = PlanFilter()
    filter.formID = call[FilterOptions.form]
    filter.values = try call.pairs(FilterOptions.plan)
    let column = call[grouping] ?? "account"
    let rows = try call.depot().office(indexingFor: column == ProgressRow.byPerson ? nil : .zero)
      .progress(by: column, filter)
    let key = ["planned", "done", "overdue"].contains(column) ? "plan.\(column)" : column
    let list = rows.map { row in
      JSONValue.object(JSONObject(unique: [(key, row.value.json)]))
        .adding(.record(["planned": row.planned, "done": row.done, "overdue": row.overdue]))
    }
    return Outcome(.record(["rows": list])) { screen in
      screen.table(
        [column.uppercased(), "PLANNED", "DONE", "OVERDUE"],
        rows.map {
          [$0.value.isEmpty ? "-" : $0.value] + [$0.planned, $0.done, $0.overdue].map(\.grouped)
        })
      let (planned, done) = (rows.reduce(0) { $0 + $1.planned }, rows.reduce(0) { $0 + $1.done })
      screen.summary("\(done.grouped) of \(planned.counted("assignment")) done.")
    }
  }
}
