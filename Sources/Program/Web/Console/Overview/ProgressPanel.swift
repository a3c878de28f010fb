import SatchelApp
import SatchelCore
import SatchelDepot

/// How much of the plan is done.
struct ProgressPanel: ConsolePart {
  let screen: ConsoleScreen

  func progress(_ office: Office, _ people: People) throws -> HTML {
    let columns = try office.planColumns()
    guard !columns.isEmpty else { return "" }
    let column = request.filled("by") ?? "account"
    var filter = PlanFilter()
    filter.formID = request.filled("form")
    let forms = try depot.forms.catalog()
    let rows = try office.progress(by: column, filter)
    let page = try Parts.paged(rows, request)
    let longest = rows.map(\.planned).max() ?? 0
    let lines = page.items.map { row -> HTML in
      let name =
        column == "account"
        ? people[row.value] : column == "form" ? forms.title(of: row.value) : row.value
      let field = ["account", "form"].contains(column) ? column : ListQuery.planPrefix + column
      let isPerson = column == ProgressRow.byPerson
      let address = link(
        isPerson ? "reports" : "plan", keeping: [(isPerson ? column : field, row.value)],
        changing: column == "form" ? [:] : ["form": filter.formID])
      let label: HTML =
        row.value.isEmpty ? "\(tr("(none)"))" : #"<a href="\#(address)"><bdi>\#(name)</bdi></a>"#
      return """
        <tr><th scope="row">\(label)</th><td>\(row.planned.grouped)</td><td>\(row.done.grouped)</td><td>\(row.overdue.grouped)</td>
        <td class="bar">\(Chart.bar(row, of: longest))</td></tr>
        """
    }
    let groupings =
      [(ProgressRow.byPerson, ListQuery.title(ofColumn: ProgressRow.byPerson))]
      + columns.filter { !Assignment.isPosition(column: $0.name) }.map {
        ($0.name, ListQuery.title(ofColumn: $0.name))
      }
    return """
      <h2>\(tr("The plan"))</h2>\(totals(of: rows, form: filter.formID))
      <form class="row" action="./" data-submit>\(Parts.select(tr("By"), name: "by", options: groupings, chosen: column))
      \(Parts.select(tr("Form"), name: "form", options: [("", tr("All"))] + forms.options, chosen: filter.formID))</form>
      <table class="chart"><thead><tr><th>\(ListQuery.title(ofColumn: column))</th><th>\(tr("Planned"))</th><th>\(tr("Done"))</th><th>\(tr("Overdue"))</th>
      <th class="bar">\(Chart.legend)</th></tr></thead><tbody>\(lines)</tbody></table>\(page.links)
      """
  }

  private func totals(of rows: [ProgressRow], form: String?) -> HTML {
    let all = rows.sum
    func figure(_ count: Int, _ words: String, _ state: PlanFilter.State?) -> HTML {
      #"<a href="\#(link("plan", ["form": form, "state": state?.rawValue]))"><b>\#(count.grouped)</b> \#(words)</a>"#
    }
    let share = all.done.percent(of: all.planned)
    return """
      <div class="figures">\(figure(all.planned, tr("planned"), nil))\(figure(all.done, tr("done (\(share)%)"), .done))\
      \(figure(all.overdue, tr("overdue"), .overdue))</div>
      """
  }
}
