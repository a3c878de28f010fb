import SatchelCore
import SatchelDepot
import SatchelHTML
import SatchelHTTP
import SatchelTables

/// Loading the plan from a table.
extension ConsoleScreen {
  var planUploader: HTML {
    let order = Parts.select(
      "Dates like 03/04/2027", name: "order",
      options: [("", "Tell from the column"), ("dmy", "Day first"), ("mdy", "Month first")])
    return """
      <p>A workbook or CSV file with the columns <code>id</code>, <code>account</code> and <code>form</code>. It may also have
      <code>title</code>, <code>due</code>, <code>lat</code>, <code>lon</code> and any of your own. You see what it changes first.</p>
      \(Uploader.form("Upload a table of assignments", posting: "plan-upload", options: "\(order)\(Uploader.encodingChoice)"))
      """
  }

  func uploadPlan() throws -> Response {
    let table = try Table.assignments(
      saved: request.body.allBytes(), encoding: request.filled("encoding"),
      dateOrder: request.value("order", expecting: "an order of dates", DateOrder.init))
    let isDryRun = request["apply"] == nil
    let changes = try depot.assignments.save(table.rows, isDryRun: isDryRun)
    guard isDryRun else {
      say("The plan is loaded, with \(changes.added.count.counted("new assignment")).")
      return Uploader.result()
    }
    return Uploader.preview(
      """
      <p>Read as \(table.assumptions.joined(separator: ", ")). \(changes.unchanged.grouped) unchanged.</p>
      \(Self.describe(changes))\(Parts.warnings(table.warnings + changes.warnings))
      """)
  }

  private static func describe(_ changes: AssignmentChanges) -> HTML {
    let replaced = changes.replaced.map { value -> [HTML] in
      [value.id, value.column, value.old].map { "<bdi>\($0)</bdi>" } + [
        value.new.map { "<bdi>\($0)</bdi>" } ?? Parts.badge("Cleared", kind: "warn")
      ]
    }
    let losses: HTML =
      "<h3>Values that this clears or replaces</h3>\(Parts.table(["ID", "Column", "Now", "After"], replaced, whenEmpty: ""))"
    let lists = [
      ("Added", changes.added), ("Changed", changes.changed),
      ("Reassigned", changes.reassigned.map { "\($0.id) from \($0.from) to \($0.to)" }),
      ("No longer cancelled", changes.reopened), ("New accounts", changes.newAccounts),
    ]
    let rows = lists.filter { !$1.isEmpty }.map {
      "<dt>\($0) (\($1.count))</dt><dd>\($1.joined(separator: ", ").abridged(to: $0 == "Reassigned" ? .max : 2000))</dd>"
        as HTML
    }
    return "<dl>\(rows)</dl>\(if: !replaced.isEmpty, losses)"
  }
}
