import SatchelApp
import SatchelCore
import SatchelDepot

/// Making a round of visits from the rows of a list.
struct ListPlanPanel: ConsolePart {
  let screen: ConsoleScreen

  func panel(for list: EntityList, having words: String, count: Int) throws -> HTML {
    let forms = try depot.forms.catalog()
    guard count > 0, screen.mayPost("list-plan"), !forms.options.isEmpty else { return "" }
    let reader = forms.entries.last {
      !$0.isRetired && $0.source?.listsRead.contains(list.name) == true
    }
    let people =
      try [("", tr("Whoever had each last"))] + People(at: depot).options(includingRevoked: false)
    let month = String(depot.environment.now().day.description.prefix(7))
    return """
      <section><h2>\(tr("Plan a visit to each"))</h2><form action="list-plan">\(Parts.hidden([("list", list.name), ("text", words)]))
      <div class="row">\(Parts.select(tr("Form"), name: "form", options: forms.options, chosen: reader?.formID))\(Parts.select(tr("Give them to"), name: "to", options: people))</div>
      <div class="row">\(Parts.input(tr("A name for this round"), name: "round", value: month, isRequired: true))\(Parts.input(tr("Due"), name: "due", type: "date"))</div>
      <div class="buttons"><button class="primary">\(tr("Plan \(count, "visit")"))</button></div></form></section>
      """
  }

  func preview() throws -> Response {
    let visits = try visits()
    let changes = try depot.assignments.save(visits, isDryRun: true, isConfirmed: true)
    let people = try People(at: depot)
    let shares = Dictionary(grouping: visits.items.map(\.value), by: \.account).sorted(on: \.key)
      .map { account, all -> [HTML] in
        let titles = all.prefix(50).compactMap(\.title).joined(separator: ", ").abridged(to: 300)
        return ["<bdi>\(people[account])</bdi>", "\(all.count.grouped)", "<bdi>\(titles)</bdi>"]
      }
    let changedCount = visits.items.count - changes.added.count - changes.unchanged
    return try screen.show(
      tr("Before you add them"),
      """
      <p>\(tr("\(changes.added.count.grouped) added, \(changedCount.grouped) changed, \(changes.unchanged.grouped) unchanged."))</p>
      \(Parts.table([tr("Inspector"), tr("Assignments"), tr("Rows")], shares, whenEmpty: tr("No rows fit.")))\(Parts.warnings(changes.warnings))
      <div class="buttons">\(Parts.button(tr("Apply these changes"), posting: request.link(changing: [:]), kind: "primary"))
      <a class="button" href="\(link("list", ["list": request["list"], "text": request["text"]]))">\(tr("To the list"))</a></div>
      """)
  }

  func addToPlan() throws -> Response {
    let changes = try depot.assignments.save(visits(), isConfirmed: true)
    return screen.go(
      to: "plan", saying: tr("The plan is loaded, with \(changes.added.count, "new assignment")."))
  }

  private func visits() throws -> Rows<Assignment> {
    var round = try Entities.Round(named: request.require("round"), on: request.require("form"))
    round.account = request.filled("to")
    round.due = try request.day("due")
    round.words = request.filled("text") ?? ""
    return try depot.entities.plan(round, from: request.require("list"))
  }
}
