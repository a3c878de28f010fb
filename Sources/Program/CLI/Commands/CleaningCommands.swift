import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelTables

/// Finding what is wrong in the answers, and correcting it.
enum CleaningCommands {
  static let all = [summary, correct]

  /// Of the answers to one question, on a screen. `--json` has them all.
  private static let mostShown = 12
  private static let form = Option("--form ID", "The form whose reports are meant").required
  private static let field = Option("--field FIELD…", "Only this question (default: all)")
  private static let split = Option("--by filledBy", "Also for each person who filled reports in")

  private static let summary = Command(
    "depot summary", "Sum up the answers to each question",
    options: [form, field, split] + FilterOptions.all.filter { $0.name != form.name }
  ) { call in
    let byPerson = try call.value(split, expecting: "filledBy") {
      $0.folded == ProgressRow.byPerson.folded ? true : nil
    }
    let depot = try call.depot()
    let office = try depot.office()
    let all = try office.columns(of: depot.forms.catalog().id(matching: call.require(form)))
    let columns = call.has(field) ? try call.all(field).map(all.column(named:)) : all
    let summaries = try office.summaries(
      of: columns, call.reportFilter(), byPerson: byPerson != nil)
    return Outcome(.record(["fields": summaries.map(json(of:))])) { screen in
      for summary in summaries { show(summary, on: screen) }
    }
  }

  private static let correct = Command(
    "depot correct FILE", "Amend the reports whose answers are changed in a table",
    options: [
      form, Option.reason.required, .by, .dryRun, .dateOrder, .decimalMark, .worksheet, .encoding,
    ]
  ) { call in
    let depot = try call.depot()
    let isDryRun = call.has(.dryRun)
    let options = try call.readingOptions()
    let table = try call.withFile(call.arguments[0]) {
      try depot.correct(
        from: $0, options, on: call.require(form), by: call.clerk, reason: call.require(.reason),
        isDryRun: isDryRun)
    }
    let changes = table.reports.flatMap { report in
      report.changes.map { (report: report, change: $0) }
    }
    let json = JSONValue.record([
      "corrected": table.reports.count,
      "changes": changes.map { JSONValue.record(["reportId": $0.id]).adding($1.json) },
      "assumptions": table.assumptions, "dryRun": isDryRun,
    ])
    return Outcome(json, warnings: table.warnings) { screen in
      screen.summary("Read as \(table.assumptions.joined(separator: ", ")).")
      let rows = changes.map { report, change in
        [report.id.short, change.field]
          + [change.from, change.to].map { $0.map(Screen.plain) ?? "(no answer)" }
          + [report.isTyped(change) ? "" : "by the form"]
      }
      screen.table(["REPORT", "FIELD", "FROM", "TO", ""], rows)
      let count = table.reports.count.counted("report")
      screen.summary(
        changes.isEmpty
          ? "No answer differs."
          : isDryRun
            ? "It would correct \(count). Dry run, so nothing was changed." : "Corrected \(count).")
    }
  }

  private static func json(of summary: QuestionSummary) -> JSONValue {
    let people = summary.byPerson.map {
      JSONValue.record(["filledBy": $0]).adding(json(of: $1, summary.column))
    }
    return JSONValue.record(["field": summary.column.field, "label": summary.column.label])
      .adding(json(of: summary.all, summary.column)).adding(
        .sparse(["people": people.isEmpty ? nil : people]))
  }

  private static func json(of summary: AnswerSummary, _ column: AnswerTable.Column) -> JSONValue {
    func number(_ part: KeyPath<NumberSpread, Double>) -> JSONValue? {
      summary.spread.flatMap { JSONNumber($0[keyPath: part].plain) }.map(JSONValue.number)
    }
    func counts(_ list: [AnswerSummary.Count]) -> JSONValue {
      .object(JSONObject(unique: list.filter { $0.count > 0 }.map { ($0.value, $0.count.json) }))
    }
    return .sparse([
      "answered": summary.answered, "unanswered": summary.unanswered, "min": number(\.minimum),
      "max": number(\.maximum),
      "mean": number(\.mean), "median": number(\.median),
      "counts": summary.spread == nil && !column.holdsNumbers ? counts(summary.counts) : nil,
      "repeated": summary.repeated.isEmpty ? nil : counts(summary.repeated),
    ])
  }

  private static func show(_ summary: QuestionSummary, on screen: Screen) {
    screen.heading("\(summary.column.field): \(summary.column.label.abridged(to: 100))")
    let parts = [(person: "All", summary: summary.all)] + summary.byPerson
    if summary.all.spread != nil {
      let rows = parts.map { person, part in
        [person, part.answered.grouped, part.unanswered.grouped]
          + (part.spread.map {
            [$0.minimum.plain, $0.median.plain, $0.mean.shortened.plain, $0.maximum.plain]
          } ?? ["-", "-", "-", "-"])
      }
      screen.table(
        ["", "ANSWERED", "NO ANSWER", "MINIMUM", "MEDIAN", "MEAN", "MAXIMUM"], rows, indent: "  ")
    } else {
      let rows = summary.all.counts.prefix(mostShown).map { answer in
        [answer.label.abridged(to: 60)] + parts.map { ($1.count(of: answer.value)).grouped }
      }
      screen.table(
        [""] + parts.map(\.person),
        rows + [["(no answer)"] + parts.map(\.summary.unanswered.grouped)], indent: "  ")
      let rest = summary.all.counts.count - mostShown
      if rest > 0 { screen.line("  And \(rest.counted("other answer")).") }
    }
    let repeated = summary.all.repeated.prefix(mostShown).map {
      "\($0.label.abridged(to: 60)) (\($0.count))"
    }
    if !repeated.isEmpty {
      screen.line("  Given more than once: \(repeated.joined(separator: ", "))")
    }
  }
}
