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
        #"<p class="empty">\#(tr("No report has come yet.")) <a href="forms">\#(tr("Publish a form"))</a></p>"#
      )
    }
    // A new search looks at every form again, unless the person has chosen one.
    let chosenForm = query.hidden("form")
    query["form"] = form
    let filter = try query.reportFilter()
    let total = count(query["review"], of: form, in: tallies)
    let start = try request.number("start") ?? 0
    let table = AnswerGrid(
      query: query, columns: try office.columns(of: form),
      first: try request.number("column") ?? 0)
    let rows = try office.rows(filter, order: table.order, skipping: start, limit: Parts.pageSize)
    let fields = query.reportFields(
      people: try People(at: depot), columns: try office.planColumns(),
      clearing: link("reports", ["form": form]))
    let isMarkable = !rows.isEmpty && !filter.onlyUnaccepted
    let marks = MarksPanel(screen: screen).markButtons(
      forAll: office.unindexedCount == 0 ? total : nil)
    let range =
      tr("\((start + 1).grouped) to \((start + rows.count).grouped) of \(total, "report")")
    return try screen.show(
      tr("Reports"),
      """
      \(screen.indexNotice(office))\(formTabs(forms, tallies, query))
      <form class="filters" action="reports">\(chosenForm)\(query.hidden("review", "sort", "down", "count"))\(fields)</form>
      <div class="toolbar">\(reviewTabs(of: form, tallies, query))<div class="buttons">
      <a class="button" href="\(query.link("map"))">\(tr("On the map"))</a><a class="button" href="\(query.link("downloads"))">\(tr("Download"))</a></div></div>
      <form method="post" action="\(query.link("mark", ["seen": office.position, "start": start]))" data-ticks>\(Parts.noDefaultButton)
      \(rows.isEmpty ? #"<p class="empty">\#(tr("No reports fit."))</p>"# : table.html(rows, isMarkable: isMarkable))
      <div class="toolbar"><p>\(if: !rows.isEmpty, "\(range)")</p>\(Parts.pager(request, start: start, hasMore: start + rows.count < total))</div>
      \(if: isMarkable, marks)</form>\(try answerCounts(office, filter, table.columns, query, total: total))
      """)
  }

  /// - Parameter tab: Nil for all that count.
  private func count(_ tab: String?, of form: String, in tallies: [AnswerTable.Tally]) -> Int {
    let fitting = tallies.filter { tally in
      guard tally.formID == form else { return false }
      guard let tab else { return tally.review != nil && tally.review != .void }
      return tab == tally.review?.rawValue ?? ListQuery.unaccepted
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
          "reports", ["form": id, "sort": nil, "down": nil, "count": nil, "column": nil]),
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

  private func answerCounts(
    _ office: Office, _ filter: ReportFilter, _ columns: [AnswerTable.Column], _ query: ListQuery,
    total: Int
  ) throws -> HTML {
    guard total > 0 else { return "" }
    let mostShown = 30
    let counts =
      try query["count"].map { try office.counts(ofAnswersTo: $0, filter, limit: mostShown + 1) }
      ?? []
    let rows = counts.prefix(mostShown).map { text, count -> HTML in
      """
      <tr><th scope="row"><bdi>\(text)</bdi></th><td>\(count.grouped)</td><td>\(100 * count / total)%</td>
      <td class="bar">\(Chart.bar(count, of: counts[0].count))</td></tr>
      """
    }
    let chart: HTML = """
      <table class="chart"><thead><tr><th>\(tr("Answer"))</th><th>\(tr("Reports"))</th><th>\(tr("Share"))</th><th class="bar"></th></tr></thead><tbody>\(rows)</tbody></table>
      \(if: counts.count > mostShown, "<p>\(tr("These are the \(mostShown) most common answers."))</p>")
      """
    let options =
      [("", tr("Choose a question"))] + columns.map { ($0.field, $0.label.abridged(to: 100)) }
    return """
      <h2 id="counts">\(tr("Counts"))</h2><form class="row" action="reports#counts" data-submit>\(Parts.hidden(query.fields.filter { $0.name != "count" }))
      \(Parts.select(tr("Count the answers to"), name: "count", options: options, chosen: query["count"]))</form>
      \(rows.isEmpty ? "\(if: query["count"] != nil, "<p>\(tr("None of these reports answers it."))</p>")" : chart)
      """
  }
}
