import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelTables

/// Correcting many reports from a table.
struct CorrectionTablePage: ConsolePart {
  /// A browser cannot draw many more. The command line lists them all.
  private static let mostListed = 5000

  let screen: ConsoleScreen

  func page() throws -> Response {
    let query = ListQuery(request)
    let forms = try depot.forms.catalog()
    let form = try forms.id(matching: request.require("form"))
    let fields: HTML = """
      \(Parts.hidden([("form", form)]))<div class="row" data-signature>\(Parts.input(tr("Your name"), name: "by", value: visitor.clerk.withLock { $0 }, isRequired: true))
      <label class="field wide">\(tr("Reason"))<textarea name="reason" rows="1" dir="auto" required></textarea></label></div>
      """
    return try screen.show(
      tr("Correct \(forms.title(of: form)) from a table"),
      """
      <ol class="first"><li><a href="\(query.link("downloads"))">\(tr("Download the table"))</a></li>
      <li>\(tr("Change its cells in a spreadsheet, and save it. Leave the columns reportId and revision as they are."))</li>
      <li>\(tr("Give a reason, and upload it. You see what it changes first."))</li></ol>
      \(Uploader.form(tr("Upload the corrected table"), posting: "corrections-upload", first: fields, options: "\(Uploader.readingChoices)\(Uploader.tableChoices)"))
      <p><a href="\(query.link("reports"))">\(tr("To these reports"))</a></p>
      """)
  }

  func upload() throws -> Response {
    let isDryRun = request["apply"] == nil
    // A person can look first, and find the words for it then.
    let (person, reason) =
      isDryRun
      ? (visitor.clerk.withLock { $0 }, "-")
      : try (request.require("by"), request.require("reason"))
    let table = try depot.correct(
      from: request.body.allBytes(), request.readingOptions(), on: request.require("form"),
      by: person, reason: reason,
      isDryRun: isDryRun)
    guard isDryRun else {
      visitor.clerk.withLock { $0 = person }
      screen.say(tr("Corrected \(table.reports.count, "report")."))
      return Uploader.result()
    }
    let reading: HTML =
      "<p>\(tr("Read as \(table.assumptions.joined(separator: ", "))."))</p>\(Parts.warnings(table.warnings))"
    guard !table.reports.isEmpty else {
      return Uploader.result("\(reading)\(Parts.notice(tr("No answer differs.")))")
    }
    return Uploader.preview(
      "\(reading)\(changes(in: table))",
      applying: tr("Correct \(table.reports.count, "report")"))
  }

  private func changes(in table: CorrectedTable) -> HTML {
    let changes = table.reports.flatMap { report in report.changes.map { (report, $0) } }
    let rows = changes.prefix(Self.mostListed).map { report, change -> [HTML] in
      let wording = AnswerWording(report.form)
      let texts = [change.from, change.to].map { value -> HTML in
        value.map {
          #"<bdi class="text">\#(wording.text(of: $0, at: change.path).abridged(to: 500))</bdi>"#
        } ?? "<i>\(tr("No answer"))</i>"
      }
      let note = Parts.badge(tr("Worked out by the form"), kind: "")
      return [
        #"<a target="_blank" href="\#(link("report", ["id": report.id]))"><bdi>\#(report.name ?? report.id.short)</bdi></a>"#,
        "<bdi>\(wording.label(at: change.path))</bdi> \(if: !report.isTyped(change), note)",
      ] + texts
    }
    let rest = changes.count - rows.count
    return """
      \(Parts.table([tr("Report"), tr("Question"), tr("Now"), tr("After")], rows, whenEmpty: ""))
      \(if: rest > 0, Parts.notice(tr("And \(rest, "other answer")."), kind: "warn"))
      """
  }
}
