import SatchelApp
import SatchelCore
import SatchelDepot

/// All entity lists, and loading a table into one.
struct ListsPage: ConsolePart {
  let screen: ConsoleScreen

  func lists() throws -> Response {
    let rows = try depot.entities.lists().map { summary -> [HTML] in
      let list = summary.list
      return [
        #"<a href="\#(link("list", ["list": list.name]))"><bdi>\#(list.name)</bdi></a>"#,
        "\(summary.rowCount.grouped)",
        "\(list.isShared ? tr("Everybody") : tr("Each gets their own"))",
        "<bdi>\(list.properties.joined(separator: ", ").abridged(to: 200))</bdi>",
      ]
    }
    let name = Parts.input(tr("The list's name"), name: "list", isRequired: true)
    return try screen.show(
      tr("Lists"),
      "<p>\(tr("A list holds the things that you go back to, such as wells or households. Reports add to it and update it, and forms read it."))</p>",
      Parts.table(
        [tr("List"), tr("Rows"), tr("Who gets the rows"), tr("Properties")], rows,
        whenEmpty: tr("No lists yet. A form with a sheet entities makes one.")),
      screen.offer("list-upload", "<h2>\(tr("Begin a list from a table"))</h2>"),
      uploader(naming: #"<div class="row">\#(name)</div>"#))
  }

  /// - Parameter naming: The field that says which list it is for.
  func uploader(naming: HTML) -> HTML {
    let hidden = Parts.tick(tr("Read hidden columns too"), name: "hidden")
    let columns = Parts.sentence(
      tr(
        "A workbook or CSV file with a column %1, and one for each property. Rows are matched by %2. You see what it changes first."
      ),
      Parts.codes("label"), Parts.codes("name"))
    let form = Uploader.form(
      tr("Upload a table of rows"), posting: "list-upload",
      first: "\(naming)<div data-signature>\(screen.signature(needingReason: false))</div>",
      options: "\(Uploader.readingChoices)\(Uploader.tableChoices)\(hidden)")
    return screen.offer("list-upload", "<p>\(columns)</p>\(form)")
  }

  func upload() throws -> Response {
    let isDryRun = request["apply"] == nil
    // The preview names a list whose name may be mistyped.
    let (load, assumptions) = try depot.load(
      request.body.allBytes(), request.readingOptions(), intoList: request.require("list"),
      by: screen.signer(),
      reason: request.filled("reason"), isDryRun: isDryRun, isConfirmed: true)
    let counts = tr(
      "\(load.added.count.grouped) added, \(load.changedCount.grouped) changed, \(load.unchangedCount.grouped) unchanged."
    )
    guard isDryRun else {
      screen.say(tr("The list \(load.list.name) is loaded: \(counts)"))
      return Uploader.result()
    }
    let lists = [(tr("Added"), load.added), (tr("New properties"), load.newProperties)].filter {
      !$1.isEmpty
    }.map {
      "<dt>\($0) (\($1.count.grouped))</dt><dd><bdi>\($1.prefix(500).joined(separator: ", ").abridged(to: 2000))</bdi></dd>"
        as HTML
    }
    let mostShown = 1000
    let replaced = load.replaced.prefix(mostShown).map { value -> [HTML] in
      [value.label, value.property, value.old].map { "<bdi>\($0.abridged(to: 200))</bdi>" }
        + [
          value.new.isEmpty
            ? Parts.badge(tr("Cleared"), kind: "warn") : "<bdi>\(value.new.abridged(to: 200))</bdi>"
        ]
    }
    let losses: HTML = """
      <h3>\(tr("Values that this clears or replaces")) (\(load.replaced.count.grouped))</h3>
      \(Parts.table([tr("Row"), tr("Column"), tr("Now"), tr("After")], replaced, whenEmpty: ""))
      """
    return Uploader.preview(
      """
      <p>\(tr("Read as \(assumptions.joined(separator: ", ")).")) \(counts)</p>
      <dl>\(lists)</dl>\(if: !replaced.isEmpty, losses)\(Parts.warnings(load.warnings))
      """)
  }
}
