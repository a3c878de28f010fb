import SatchelApp
import SatchelCore
import SatchelDepot

/// The answers to a form's questions, summed up over the reports that a filter finds.
struct SummaryPage: ConsolePart {
  private static let questionsOnPage = 8

  let screen: ConsoleScreen

  func summary() throws -> Response {
    var query = ListQuery(request)
    let forms = try depot.forms.catalog()
    let form = try forms.id(matching: request.require("form"))
    query["form"] = form
    let office = try screen.office()
    let columns = try office.columns(of: form, in: screen.language)
    let wanted = try query["count"].map { [try columns.column(named: $0)] } ?? columns
    let start = try request.number("start") ?? 0
    let summaries = try office.summaries(
      of: Array(wanted.dropFirst(start).prefix(Self.questionsOnPage)), query.reportFilter(),
      byPerson: query["people"] != nil)
    let pager = Parts.pager(
      request, start: start, hasMore: start + summaries.count < wanted.count,
      size: Self.questionsOnPage)
    return try screen.show(
      tr("Summary of \(forms.title(of: form))"),
      """
      \(screen.indexNotice(office))\(try query.conditions(among: columns, on: "summary"))
      <form class="row" action="summary" data-submit>\(Parts.hidden(query.fields.filter { !["count", "people"].contains($0.name) }))
      \(Parts.select(tr("Question"), name: "count", options: [("", tr("All"))] + columns.options, chosen: query["count"]))
      \(Parts.tick(tr("Split by who filled it in"), name: "people", isOn: query["people"] != nil))
      <a class="button" href="\(query.link("reports", ["count": nil, "people": nil]))">\(tr("To these reports"))</a></form>
      <div class="\(if: query["people"] == nil, "panels") summaries">\(summaries.map { SummaryCard(summary: $0, query: query).html })</div>\(pager)
      """)
  }
}
