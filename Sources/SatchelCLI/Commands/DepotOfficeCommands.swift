import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelTables

/// The office's work with what has arrived: marking it, following the plan, and tables.
enum DepotOfficeCommands {
  static let all = [mark, progress, export]

  private static let exported = Option("--form ID", "The form whose reports are wanted").required
  private static let format = Option(
    "--format csv|xlsx|jsonl|geojson", "The kind of table (default: by the file's extension)")
  private static let out = Option("--out FILE", "Where the table goes").required
  private static let photos = Option(
    "--photos DIR", "Write the photos that the rows point to there")
  private static let since = Option(
    "--since CURSOR", "Only what has changed after the export that gave this cursor")

  private static let labels = Option(
    "--labels LANGUAGE", "Give choices by their labels, in a language of the form or its default")
  private static let splitChoices = Option(
    "--split-choices", "Add a column of 0 and 1 for each choice of a question that takes several")
  private static let splitRepeats = Option(
    "--split-repeats", "Also write a CSV file for each repeat, beside the table")
  private static let withPlan = Option(
    "--plan", "Add the plan's columns, and a row for each assignment with no report")
  private static let grouping = Option("--by COLUMN", "A column of the plan (default: account)")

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
    let rows = try call.depot().office(patience: .zero).progress(by: column, filter)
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

  private static let export = Command(
    "depot export", "Write a form's reports as a table or a map",
    options: [exported, format, out, photos, since, labels, splitChoices, splitRepeats, withPlan]
      + FilterOptions.all.filter { $0.name != exported.name }
  ) { call in
    let path = Path(argument: try call.require(out))
    guard let format = ExportFormat(rawValue: call[format]?.lowercased() ?? path.fileExtension)
    else {
      throw call.command.misuse(
        "End the file's name in .csv, .xlsx, .jsonl or .geojson, or give one of those with --format."
      )
    }
    var options = TableOptions()
    options.labelLanguage = call[labels]
    options.splitsChoices = call.has(splitChoices)
    options.splitsRepeats = call.has(splitRepeats)
    options.includesPlan = call.has(withPlan)
    let depot = try call.depot()
    let result = try depot.tables.export(
      of: call.require(exported), as: format, to: path, photosTo: call.path(photos),
      since: call[since], filter: call.reportFilter(at: depot), options: options)
    return Outcome(result.json, warnings: result.warnings) { screen in
      screen.summary(
        "Wrote \(result.rowCount.counted("row")) to \(path)\(call.path(photos).map { ", and \(result.photos.counted("photo")) to \($0)" } ?? "")."
      )
      if result.unvisitedCount > 0 {
        screen.summary("It also has \(result.unvisitedCount.counted("assignment")) with no report.")
      }
      for file in result.repeatFiles { screen.summary("Wrote a repeat to \(file).") }
      screen.line("Cursor: \(result.cursor)")
    }
  }
}
