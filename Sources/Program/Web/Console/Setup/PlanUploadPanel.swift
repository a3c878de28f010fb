import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelTables

/// Loading the plan from a table.
struct PlanUploadPanel: ConsolePart {
  let screen: ConsoleScreen

  var planUploader: HTML {
    guard screen.mayPost("plan-upload") else { return "" }
    let hidden = Parts.tick(tr("Read hidden columns too"), name: "hidden")
    return """
      <p>\(Parts.sentence(tr("A workbook or CSV file with the columns %1. It may also have %2, and any of your own. You see what it changes first."), Parts.codes("id", "account", "form"), Parts.codes("title", "due", "lat", "lon")))</p>
      \(Uploader.form(tr("Upload a table of assignments"), posting: "plan-upload", options: "\(Uploader.readingChoices)\(Uploader.tableChoices)\(hidden)"))
      """
  }

  func uploadPlan() throws -> Response {
    let table = try Table.assignments(
      saved: request.body.allBytes(), request.readingOptions())
    let isDryRun = request["apply"] == nil
    // The preview names each account that may be mistyped.
    let changes = try depot.assignments.save(table.rows, isDryRun: isDryRun, isConfirmed: true)
    guard isDryRun else {
      screen.say(tr("The plan is loaded, with \(changes.added.count, "new assignment")."))
      return Uploader.result()
    }
    return Uploader.preview(
      """
      <p>\(tr("Read as \(table.assumptions.joined(separator: ", ")).")) \(tr("\(changes.unchanged.grouped) unchanged."))</p>
      \(Self.describe(changes))\(Parts.warnings(table.warnings + changes.warnings))
      """)
  }

  private static func describe(_ changes: AssignmentChanges) -> HTML {
    let replaced = changes.replaced.map { value -> [HTML] in
      [value.id, value.column, value.old].map { "<bdi>\($0)</bdi>" } + [
        value.new.map { "<bdi>\($0)</bdi>" } ?? Parts.badge(tr("Cleared"), kind: "warn")
      ]
    }
    let losses: HTML =
      "<h3>\(tr("Values that this clears or replaces"))</h3>\(Parts.table([tr("ID"), tr("Column"), tr("Now"), tr("After")], replaced, whenEmpty: ""))"
    let lists = [
      (tr("Added"), changes.added, 2000), (tr("Changed"), changes.changed, 2000),
      (
        tr("Reassigned"), changes.reassigned.map { tr("\($0.id) from \($0.from) to \($0.to)") },
        Int.max
      ),
      (tr("No longer cancelled"), changes.reopened, 2000),
      (tr("Still cancelled"), changes.stillCancelled, 2000),
      (tr("New accounts"), changes.newAccounts, 2000),
    ]
    let rows = lists.filter { !$0.1.isEmpty }.map {
      "<dt>\($0) (\($1.count))</dt><dd>\($1.joined(separator: ", ").abridged(to: $2))</dd>"
        as HTML
    }
    return "<dl>\(rows)</dl>\(if: !replaced.isEmpty, losses)"
  }
}
