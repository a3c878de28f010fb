import SatchelApp
import SatchelCore
import SatchelDepot

/// The plan's assignments, and moving or cancelling many at once.
struct PlanPage: ConsolePart {
  let screen: ConsoleScreen

  func plan() throws -> Response {
    let office = try screen.office(indexing: false)
    let columns = try office.planColumns()
    guard !columns.isEmpty else {
      return try screen.show(
        tr("Plan"), #"<p class="empty">\#(tr("No assignments yet."))</p>"#,
        PlanUploadPanel(screen: screen).planUploader)
    }
    let query = ListQuery(request)
    let filter = try query.planFilter()
    let people = try People(at: depot)
    let forms = try depot.forms.catalog()
    let counts = try stateCounts(filter, office)
    let total = counts.first { $0.state == filter.state }?.count ?? 0
    let start = try request.number("start") ?? 0
    let items = try office.assignments(filter, skipping: start, limit: Parts.pageSize)
    let tabs = counts.map { state, count in
      Parts.tab(
        state?.title ?? tr("All"), count: count,
        at: query.link("plan", ["state": state?.rawValue]),
        isCurrent: state == filter.state)
    }
    let details = Array(columns.filter(\.isDetail).prefix(25))
    let headings =
      [tr("Assignment"), tr("State"), tr("Inspector"), tr("Due"), tr("Form"), tr("ID")]
      + details.map { ListQuery.title(ofColumn: $0.name) }
    let rows = items.map { line(for: $0, details, today: office.today, people, forms) }
    let tickAll: HTML =
      #"<th><input type="checkbox" data-tick-all aria-label="\#(tr("Tick all on this page"))"></th>"#
    let table: HTML = """
      <div class="scroll" tabindex="0" role="region" aria-label="\(tr("Assignments"))"><table class="grid"><thead><tr>
      \(screen.offer("assign", tickAll))\(headings.map { "<th><bdi>\($0)</bdi></th>" as HTML })\(screen.offer("erase-assignment", "<th></th>"))
      </tr></thead><tbody>\(rows)</tbody></table></div>
      <div class="toolbar"><p>\(tr("\((start + 1).grouped) to \((start + rows.count).grouped) of \(total, "assignment")"))</p>
      \(Parts.pager(request, start: start, hasMore: start + Parts.pageSize < total))</div>
      """
    let form: HTML = """
      <form method="post" action="\(query.link("assign", ["seen": office.position]))" data-ticks>\(Parts.noDefaultButton)\(table)
      <fieldset class="actions"><legend data-ticked>\(tr("Change the ticked assignments"))</legend>
      \(if: office.isPlanCurrent, Parts.tick(tr("All \(total.grouped) that fit, on every page"), name: "all"))
      <div class="row">\(Parts.select(tr("Give them to"), name: "to", options: [("", tr("Choose someone"))] + people.options(includingRevoked: false)))
      <button name="change" value="move" class="primary">\(tr("Move them"))</button><button name="change" value="cancel">\(tr("Cancel them"))</button></div></fieldset></form>
      """
    let list = screen.mayPost("assign") ? form : table
    return try screen.show(
      tr("Plan"),
      """
      \(if: !office.isPlanCurrent, screen.indexNotice(office))<form class="filters" action="plan">\(query.hidden("state"))<div class="row">\(query.inspectorField(people))\(query.formField(forms))
      \(query.planFields(columns))<button>\(tr("Filter"))</button></div></form><div class="tabs pills">\(tabs)</div>
      \(rows.isEmpty ? #"<p class="empty">\#(tr("No assignments fit."))</p>"# : list)\(screen.offer("plan-upload", "<h2>\(tr("Add to the plan, or change it"))</h2>"))\(PlanUploadPanel(screen: screen).planUploader)
      """)
  }

  private func stateCounts(_ given: PlanFilter, _ office: Office) throws -> [(
    state: PlanFilter.State?, count: Int
  )] {
    var filter = given
    filter.state = nil
    let live = try office.progress(by: nil, filter).first
    filter.state = .cancelled
    let cancelled = try office.progress(by: nil, filter).first?.planned ?? 0
    let (planned, done) = (live?.planned ?? 0, live?.done ?? 0)
    return [
      (nil, planned), (.open, planned - done), (.overdue, live?.overdue ?? 0), (.done, done),
      (.cancelled, cancelled),
    ]
  }

  private func line(
    for item: DepotAssignment, _ columns: [PlanColumn], today: CalendarDay, _ people: People,
    _ forms: FormCatalog
  ) -> HTML {
    let job = item.assignment
    let title = job.title ?? job.id
    let state =
      switch item {
      case _ where item.isCancelled: Parts.badge(tr("Cancelled"), kind: "void")
      case _ where !item.isOpen: Parts.badge(PlanFilter.State.done.title, kind: "good")
      case _ where job.due.map({ $0 < today }) == true: Parts.badge(tr("Overdue"), kind: "bad")
      default: Parts.badge(PlanFilter.State.open.title, kind: "")
      }
    let reports = link("reports", ["form": job.formID, "assignment": job.id])
    let name: HTML =
      item.reportCount > 0
      ? #"<a href="\#(reports)"><bdi>\#(title)</bdi></a>"# : "<bdi>\(title)</bdi>"
    let details = Dictionary(job.details.members.map { ($0.folded, $1.string ?? "") }) { first, _ in
      first
    }
    let texts =
      [people[job.account], job.due?.readable ?? "", forms.title(of: job.formID), job.id]
      + columns.map { details[$0.name] ?? "" }
    let tick: HTML =
      #"<td><input type="checkbox" name="id" value="\#(job.id)" aria-label="\#(tr("Tick \(title)"))"></td>"#
    let erase: HTML =
      #"<td><a href="\#(link("erase-assignment", ["id": job.id]))">\#(tr("Erase…"))</a></td>"#
    return """
      <tr>\(screen.offer("assign", tick))<th scope="row">\(name)</th><td>\(state)</td>
      \(texts.map { "<td><bdi>\($0.abridged(to: 80))</bdi></td>" as HTML })\(screen.offer("erase-assignment", erase))</tr>
      """
  }

  func assign() throws -> Response {
    let query = ListQuery(request)
    let isMove = try request.choice("change", among: ["move": true, "cancel": false])
    let account = request.filled("to")
    guard !isMove || account != nil else {
      throw SatchelError.invalid(
        tr("Nobody is chosen. Nothing was changed."),
        hint: tr("Go back, and choose whom to give them to."))
    }
    let ids = request["all"] == nil ? request.all("id") : try everyAssignment(fitting: query)
    guard !ids.isEmpty else {
      throw SatchelError.invalid(
        tr("No assignment is ticked. Nothing was changed."), hint: tr("Go back, and tick some."))
    }
    let changed = try depot.assignments.assign(ids, to: isMove ? account : nil)
    let people = try People(at: depot)
    let words =
      isMove
      ? tr("Gave \(changed.count, "assignment") to \(people[changed[0].assignment.account]).")
      : tr("Cancelled \(changed.count, "assignment").")
    let done = changed.filter { !$0.warningsOnMoving.isEmpty }
    let many = Warning(
      .assignmentDone,
      tr(
        "\(done.count, "of them is", plural: "of them are") already done, and will be seen as done."
      ))
    return screen.go(
      to: query.link("plan"), saying: tr("\(words) The next receipts carry it out."),
      done.count > 3 ? [many] : done.flatMap(\.warningsOnMoving))
  }

  private func everyAssignment(fitting query: ListQuery) throws -> [String] {
    let office = try depot.office(indexingFor: .zero)
    guard try request.number("seen") == office.position else {
      throw SatchelError(
        .wrongState, tr("The depot has changed since the list was shown. Nothing was changed."),
        hint: tr("Look at the list again."))
    }
    return try office.assignments(query.planFilter()).map(\.assignment.id)
  }
}
