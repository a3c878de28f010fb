import SatchelApp
import SatchelCore
import SatchelDevice

/// The inspector's list of what to visit.
extension FieldScreen {
  func assignments() throws -> Response {
    let start = try request.number("start") ?? 0
    let typed = request.filled("text")
    let fitting = try device.assignments.page(
      searching: typed ?? "", skipping: start, limit: Parts.pageSize + 1)
    let pager = Parts.pager(request, start: start, hasMore: fitting.count > Parts.pageSize)
    let hasNone = fitting.isEmpty && typed == nil && start == 0
    let search: HTML = """
      <form class="row" action="./" role="search">\(Parts.input(tr("Find an assignment"), name: "text", value: request["text"], type: "search"))\
      <button>\(tr("Search"))</button></form>
      """
    let list: HTML =
      fitting.isEmpty
      ? #"<p class="empty">\#(tr("No assignments fit.")) <a href="./">\#(tr("Show all"))</a></p>"#
      : #"<ul class="cards">\#(fitting.prefix(Parts.pageSize).map(card))</ul>\#(pager)"#
    let forms = try device.forms.catalog().startable.map {
      Parts.button($0.title, posting: link("new", ["form": $0.id]))
    }
    return try show(
      tr("Assignments"), hasNone ? noAssignments() : "\(search)\(list)",
      forms.isEmpty
        ? ""
        : #"<h2>\#(tr("Start a report with no assignment"))</h2><div class="buttons">\#(forms)</div>"#,
      device.isLocked ? "" : lockOffer
    )
  }

  private func noAssignments() throws -> HTML {
    try device.overview.syncState().lastReceipt == nil
      ? Parts.notice(
        tr("Nothing received yet."),
        tr(
          "Your invite had no assignments in it, and no receipt has come. Sync a stick to ask the depot."
        ))
      : Parts.notice(
        tr("Nothing is assigned to you."), tr("That is as of the depot's last receipt."))
  }

  private func card(for item: DeviceAssignment) -> HTML {
    let job = item.assignment
    let own = [(tr("Due"), job.due?.readable ?? ""), (tr("ID"), job.title == nil ? "" : job.id)]
    let details = job.details.members.map {
      ($0.replacing("_", with: " ").capitalised, $1.string ?? "")
    }
    let facts = (own + details).filter { !$1.isEmpty }.map {
      "<div><dt><bdi>\($0)</bdi></dt> <dd><bdi>\($1)</bdi></dd></div>" as HTML
    }
    let isOverdue =
      item.isOpen
      && job.due.map { Timestamp(startOfReaders: $0).adding(days: 1) <= device.environment.now() }
        == true
    let badge =
      item.shownReport.map(Self.badge) ?? Parts.badge(item.label, kind: item.isDone ? "good" : "")
    return """
      <li><div><h2><bdi>\(job.title ?? job.id)</bdi></h2><dl class="details">\(facts)</dl>\
      \(badge) \(if: isOverdue, Parts.badge(tr("Overdue"), kind: "bad"))\(item.report.map(Self.reason) ?? "")</div>\(action(for: item))</li>
      """
  }

  private func action(for item: DeviceAssignment) -> HTML {
    if let report = item.shownReport {
      return #"<a class="button" href="\#(link("report", ["id": report.id]))">\#(tr("Open"))</a>"#
    }
    let start = link("new", ["assignment": item.assignment.id])
    guard item.isDone else { return Parts.button(tr("Start"), posting: start, kind: "primary") }
    return Parts.button(
      tr("Report again"), posting: start,
      confirming: tr("The depot already has a report for this. Start a second one?"))
  }
}
