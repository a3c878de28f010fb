import SatchelApp
import SatchelCore
import SatchelDepot

/// The rows of one entity list.
struct ListPage: ConsolePart {
  /// A row's own page has them all.
  private static let mostColumns = 25

  let screen: ConsoleScreen

  func list() throws -> Response {
    let list = try depot.entities.list(named: request.require("list"))
    let words = request.filled("text") ?? ""
    let start = try request.number("start") ?? 0
    let (rows, total) = try depot.entities.rows(
      in: list, having: words, skipping: start, limit: Parts.pageSize)
    let properties = list.properties.prefix(Self.mostColumns)
    let lines = rows.map { row -> HTML in
      """
      <tr><th scope="row"><a href="\(EntityPage.address(of: row.name, in: list.name))"><bdi>\(row.label.abridged(to: 80))</bdi></a>
      \(if: row.hasConflict, Parts.badge(tr("Conflict"), kind: "bad"))</th>\(properties.map { "<td><bdi>\(row[$0].abridged(to: 80))</bdi></td>" as HTML })</tr>
      """
    }
    let table: HTML = """
      <div class="scroll" tabindex="0" role="region" aria-label="\(tr("Rows"))"><table class="grid"><thead><tr>
      \(([tr("Label")] + properties).map { "<th><bdi>\($0)</bdi></th>" as HTML })</tr></thead><tbody>\(lines)</tbody></table></div>
      <div class="toolbar"><p>\(tr("\((start + 1).grouped) to \((start + rows.count).grouped) of \(total, "row")"))</p>
      \(Parts.pager(request, start: start, hasMore: start + Parts.pageSize < total))</div>
      """
    let planning = try ListPlanPanel(screen: screen).panel(for: list, having: words, count: total)
    let named = Parts.hidden([("list", list.name)])
    return try screen.show(
      list.name,
      """
      <form class="filters" action="list">\(named)<div class="row">\(Parts.input(tr("Search"), name: "text", value: words, type: "search"))<button>\(tr("Filter"))</button></div></form>
      \(rows.isEmpty ? #"<p class="empty">\#(tr("No rows fit."))</p>"# : table)
      <div class="panels">\(planning)\(sharing(of: list))</div>
      <h2>\(screen.mayPost("list-upload") ? tr("Add to the list, or change it") : tr("Download"))</h2>
      <div class="buttons">\(download(tr("Download it as a workbook"), list, as: "xlsx"))\(download(tr("Download it as CSV"), list, as: "csv"))</div>
      \(ListsPage(screen: screen).uploader(naming: "\(named)"))
      """)
  }

  func share() throws -> Response {
    let isShared = try request.choice("with", among: ["all": true, "own": false])
    let list = try depot.entities.share(request.require("list"), withAll: isShared)
    return screen.go(
      to: link("list", ["list": list.name]),
      saying: tr("\(list.audience.problem) The next receipts carry it out."))
  }

  func downloadTable() throws -> Response {
    let list = try depot.entities.list(named: request.require("list"))
    let format = try request.choice("format", among: ["csv": "csv", "xlsx": "xlsx"])
    return try DownloadsPage(screen: screen).download(list.name, format) {
      _ = try depot.export(list, to: $0)
      return []
    }
  }

  private func download(_ title: String, _ list: EntityList, as format: String) -> HTML {
    Parts.button(title, posting: link("list-table", ["list": list.name, "format": format]))
  }

  private func sharing(of list: EntityList) -> HTML {
    let address = link("list-share", ["list": list.name, "with": list.isShared ? "own" : "all"])
    let button =
      list.isShared
      ? Parts.button(tr("Give each only their own"), posting: address)
      : Parts.button(
        tr("Share it with everybody"), posting: address,
        confirming: tr(
          "Every laptop and phone will hold all its rows, and one that is lost cannot give them back. Share it?"
        ))
    return
      #"<section><h2>\#(tr("Who gets the rows"))</h2><p>\#(list.audience.problem)</p><div class="buttons">\#(screen.offer("list-share", button))</div></section>"#
  }
}
