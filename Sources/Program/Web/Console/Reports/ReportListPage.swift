import SatchelApp
import SatchelCore
import SatchelDepot

/// The table of a form's answers.
struct ReportListPage: ConsolePart {
  let screen: ConsoleScreen

  func reports() throws -> Response {
    let forms = try depot.forms.catalog()

    let office = try screen.office()
    var query = ListQuery(request)
    let tallies = try office.tallies(query.reportFilter())
    guard
      let form = try query["form"].map(forms.id) ?? busiestForm(in: tallies, query)
        ?? forms.options.first?.value
    else {
      return try screen.show(
        tr("Reports"),
        #"<p class="empty">\#(tr("No report has come yet.")) \#(screen.offer("form-upload", #"<a href="forms">\#(tr("Publish a form"))</a>"#))</p>"#
      )
    }
    // A new search looks at every form again, unless the person has chosen one.
    let chosenForm = query.hidden("form")
    query["form"] = form
    let filter = try query.reportFilter()
    let total = count(query["review"], of: form, in: tallies)
    let start = try request.number("start") ?? 0
    let columns = try office.columns(of: form, in: screen.language)
    let table = AnswerGrid(
      query: query, columns: query.shown(among: columns), first: try request.number("column") ?? 0,
      start: start, isCorrectable: screen.mayPost("correct"))
    let rows = try office.rows(filter, order: table.order, skipping: start, limit: Parts.pageSize)
    let fields = query.reportFields(
      people: try People(at: depot), columns: try office.planColumns(), questions: columns,
      clearing: link("reports", ["form": form]))
    let isMarkable = !rows.isEmpty && !filter.onlyUnaccepted
    let marks = MarksPanel(screen: screen).markButtons(
      forAll: office.unindexedCount == 0 ? total : nil, in: query)
    let range =
      tr("\((start + 1).grouped) to \((start + rows.count).grouped) of \(total, "report")")
    let counted =
      try query["count"].map { try office.summaries(of: [columns.column(named: $0)], filter) } ?? []
    let links = [
      ("summary", tr("Summary")), ("map", tr("On the map")), ("downloads", tr("Download")),
      ("corrections", tr("Correct from a table")),
    ].filter { page, _ in console.allows("GET", page, to: request) }
    return try screen.show(
      tr("Reports"),
      """
      \(screen.indexNotice(office))<div class="toolbar tools">\(formTabs(forms, tallies, query))<div class="buttons">\(query.columnChooser(columns))
      \(links.map { #"<a class="button" href="\#(query.link($0))">\#($1)</a>"# as HTML })</div></div>
      <form class="filters" action="reports">\(chosenForm)\(Parts.hidden([("questionsOf", form)]))\(query.hidden("review", "sort", "down", "count", "show"))\(fields)</form>
      <div class="toolbar">\(reviewTabs(of: form, tallies, query))\(try query.conditions(among: columns, on: "reports"))</div>
      \(counted.map { SummaryCard(summary: $0, query: query).html })
      <form method="post" action="\(query.link(screen.mayPost("mark") ? "mark" : "downloads", ["seen": office.position, "start": start]))" data-ticks>\(Parts.noDefaultButton)
      \(if: isMarkable, marks)
      \(rows.isEmpty ? #"<p class="empty">\#(tr("No reports fit."))</p>"# : table.html(rows, isMarkable: isMarkable))
      <div class="toolbar"><p>\(if: !rows.isEmpty, "\(range)")</p>\(Parts.pager(request, start: start, hasMore: start + rows.count < total))</div></form>
      """)
  }

  /// - Parameter tab: Nil for all that count.
  private func count(_ tab: String?, of form: String, in tallies: [AnswerTable.Tally]) -> Int {
    let fitting = tallies.filter { tally in
      guard tally.formID == form else { return false }
      guard let tab else { return tally.review != nil && tally.review != .void }
      let ownTab = tally.review?.rawValue ?? ListQuery.unaccepted
      return tab == ownTab
    }
    return fitting.reduce(0) { $0 + $1.count }
  }

  private func busiestForm(in tallies: [AnswerTable.Tally], _ query: ListQuery) -> String? {
    let forms = Set(tallies.map(\.formID)).sorted().map {
      ($0, count(query["review"], of: $0, in: tallies))
    }
    return forms.max { $0.1 < $1.1 }?.0
  }

  private func formTabs(_ forms: FormCatalog, _ tallies: [AnswerTable.Tally], _ query: ListQuery)
    -> HTML
  {
    let tabs = forms.options.map { id, title in
      Parts.tab(
        title, count: count(query["review"], of: id, in: tallies),
        at: query.link(
          "reports",
          [
            "form": id, "sort": nil, "down": nil, "count": nil, "column": nil, "show": nil,
            "answer": nil,
          ]),
        isCurrent: id == query["form"])
    }
    return #"<div class="tabs">\#(tabs)</div>"#
  }

  private func reviewTabs(of form: String, _ tallies: [AnswerTable.Tally], _ query: ListQuery)
    -> HTML
  {
    var states: [(String?, String)] =
      [(nil, tr("All"))] + ReviewState.allCases.map { ($0.rawValue, $0.title) }
    if count(ListQuery.unaccepted, of: form, in: tallies) > 0 {
      states.append((ListQuery.unaccepted, tr("Not accepted")))
    }
    let tabs = states.map { state, title in
      Parts.tab(
        title, count: count(state, of: form, in: tallies),
        at: query.link("reports", ["review": state]), isCurrent: state == query["review"])
    }
    return #"<div class="tabs pills">\#(tabs)</div>"#
  }

}
