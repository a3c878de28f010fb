import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelFormat

/// One row of an entity list: its values, its history, and correcting or erasing it.
struct EntityPage: ConsolePart {
  /// Keeps a property's field apart from the page's own.
  private static let fieldPrefix = "property."

  let screen: ConsoleScreen

  static func address(of name: String, in list: String) -> String {
    link("entity", ["list": list, "row": name])
  }

  func entity() throws -> Response {
    let detail = try depot.entities.detail(of: request.require("row"), in: request.require("list"))
    let here = Self.address(of: detail.name, in: detail.list.name)
    let disputes = detail.history.disputes.prefix(Parts.pageSize).map {
      DisputesPanel(screen: screen).section(for: $0, in: detail, returningTo: here)
    }
    let erase: HTML =
      #"<a class="button" href="\#(link("entity-erase", ["list": detail.list.name, "row": detail.name]))">\#(tr("Erase…"))</a>"#
    let page = try Parts.paged(detail.steps.reversed(), request)
    let values =
      detail.history.row.map { editor(of: $0, in: detail.list) }
      ?? Parts.notice(tr("This row is not in the list."), kind: "warn")
    return try screen.show(
      detail.label.abridged(to: 200),
      """
      <p class="facts"><a href="\(link("list", ["list": detail.list.name]))"><bdi>\(detail.list.name)</bdi></a>\(detail.history.row.map { tr(" · version \($0.version)") } ?? "")</p>
      \(disputes)<div class="columns"><div>\(values)</div>
      <div><h2>\(tr("History"))</h2>\(page.items.map(line(for:)))\(page.links)</div></div>
      <div class="aside">\(screen.offer("entity-erase", erase))
      <small>\(tr("ID")) <code>\(detail.name)</code></small></div>
      """)
  }

  func correct() throws -> Response {
    let (name, list) = try (request.require("row"), request.require("list"))
    let row = try depot.entities.detail(of: name, in: list).history.row
    let typed = request.parameters.filter { $0.name.hasPrefix(Self.fieldPrefix) }.map {
      (property: String($0.name.dropFirst(Self.fieldPrefix.count)), text: Self.plain($0.value))
    }
    let changed = try depot.entities.correct(
      name, in: list, to: typed.filter { $1 != Self.plain(row?[$0] ?? "") },
      shownState: request.require("state"),
      by: screen.signer(), reason: request["reason"])
    return screen.go(
      to: Self.address(of: name, in: list),
      saying: changed.isEmpty
        ? tr("Nothing was changed.")
        : tr("The row is corrected. The next receipts carry it to the field."))
  }

  /// A browser sends back its own line ends, which are no correction.
  private static func plain(_ text: String) -> String {
    text.replacing("\r\n", with: "\n").replacing("\r", with: "\n").trimmed
  }

  private func editor(of row: EntityRow, in list: EntityList) -> HTML {
    guard screen.mayPost("entity") else {
      let lines = list.properties.map {
        #"<dt><bdi>\#($0)</bdi></dt><dd><bdi class="text">\#(row[$0])</bdi></dd>"# as HTML
      }
      return "<h2>\(tr("Properties"))</h2><dl>\(lines)</dl>"
    }
    let fields = ([EntityChange.label] + list.properties).map { property -> HTML in
      let title = property == EntityChange.label ? tr("Label") : property
      return
        #"<label class="field wide"><bdi>\#(title)</bdi><textarea name="\#(Self.fieldPrefix + property)" rows="1" dir="auto">\#(row[property])</textarea></label>"#
    }
    return """
      <h2>\(tr("Properties"))</h2><form method="post" action="\(link("entity", ["list": list.name, "row": row.name, "state": row.state]))">\(fields)
      <section class="actions">\(screen.signature(needingReason: true))<div class="buttons"><button class="primary">\(tr("Save the correction"))</button></div></section></form>
      """
  }

  private func line(for step: Entities.Detail.Step) -> HTML {
    let event = step.event
    let report = event.report.map {
      #" · <a href="\#(link("report", ["id": $0.id]))">\#(tr("See the report"))</a>"# as HTML
    }
    let notes = [step.words, event.reason.map { tr("Reason: \($0)") }].compactMap { $0 }.map {
      #"<li><bdi class="text">\#($0)</bdi></li>"# as HTML
    }
    return
      #"<div class="version"><b><bdi>\#(event.by)</bdi></b> <small>· \#(event.time.readable)\#(report ?? "")</small><ul>\#(notes)</ul></div>"#
  }
}
