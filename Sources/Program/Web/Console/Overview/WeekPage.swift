import SatchelApp
import SatchelCore
import SatchelDepot

/// A week's report, for one printed page.
struct WeekPage: ConsolePart {
  /// So that it fits the page. Any more are summed up in a last row.
  private static let mostRows = 12
  private static let mostWeeks = 8

  let screen: ConsoleScreen

  func report() throws -> Response {
    let office = try screen.office()
    let forms = try depot.forms.catalog()
    let filter = ReportFilter(formID: request.filled("form"))
    let monday = (try request.day("day") ?? office.today).monday
    var upToSunday = filter
    upToSunday.filledUntil = monday.adding(days: 6)
    let work = try office.work(upToSunday)
    let places = try office.planColumns().filter {
      $0.isDetail && !Assignment.isPosition(column: $0.name)
    }
    let place = request.filled("by") ?? (places.first { $0.values != nil } ?? places.first)?.name
    let scope = [
      try filter.formID.map { forms.title(of: try forms.id(matching: $0)) },
      tr("Printed on \(office.today.readable)"),
    ]
    return try screen.show(
      tr("The week’s report"),
      """
      \(screen.indexNotice(office))<form class="row" action="week" data-submit>\(Parts.input(tr("The week of"), name: "day", value: "\(monday)", type: "date"))
      \(Parts.select(tr("Form"), name: "form", options: [("", tr("All"))] + forms.options, chosen: filter.formID))
      \(if: !places.isEmpty, Parts.select(tr("Places by"), name: "by", options: places.map { ($0.name, ListQuery.title(ofColumn: $0.name)) }, chosen: place))
      <button type="button" class="primary" data-print>\(tr("Print"))</button></form>
      <div class="paper week"><h2><bdi>\(depot.name)</bdi>: \(tr("\(monday.readable) to \(monday.adding(days: 6).readable)"))</h2>
      <p><bdi>\(scope.compactMap { $0 }.joined(separator: " · "))</bdi></p>
      \(weeks(of: work, until: monday))\(try plan(by: place, on: filter.formID, office))\(people(in: work, since: monday))</div>
      """)
  }

  private func weeks(of work: [DaysWork], until last: CalendarDay) -> HTML {
    let byWeek = Dictionary(work.map { ($0.day.monday, $0.count) }, uniquingKeysWith: +)
    let counts = byWeek.sorted(on: \.key).map { (monday: $0, count: $1) }
    let mondays = (0..<Self.mostWeeks).reversed().map { last.adding(days: -7 * $0) }.filter {
      $0 >= counts.first?.monday ?? last
    }
    let own = mondays.map { monday in counts.first { $0.monday == monday }?.count ?? 0 }
    let rows = zip(mondays, own).map { monday, count in
      let total = counts.filter { $0.monday <= monday }.reduce(0) { $0 + $1.count }
      return Self.row(monday.readable, [count, total], Chart.bar(count, of: own.max() ?? 0))
    }
    return Self.table([tr("The week of"), tr("Reports"), tr("So far")], rows)
  }

  /// As it stands today.
  private func plan(by column: String?, on form: String?, _ office: Office) throws -> HTML {
    var filter = PlanFilter()
    filter.formID = form
    let all = try office.progress(by: column, filter)
    guard !all.isEmpty else { return "" }
    let parts = column == nil ? [] : all
    let largest = parts.sorted(on: { -$0.planned }).prefix(Self.mostRows)
    func row(_ title: String, _ part: ProgressRow) -> HTML {
      Self.row(title, [part.planned, part.done, part.overdue], Chart.bar(part, of: part.planned))
    }
    let rest = parts.count - largest.count
    let rows = largest.sorted(on: \.value.folded).map {
      row($0.value.isEmpty ? tr("(none)") : $0.value, $0)
    }
    let title = rest > 0 ? tr("All, with \(rest.grouped) more") : tr("All")
    let headings = [
      column.map(ListQuery.title(ofColumn:)) ?? tr("The plan"), tr("Planned"), tr("Done"),
      tr("Overdue"),
    ]
    return Self.table(headings, rows + [row(title, all.sum)], legend: Chart.legend)
  }

  private func people(in days: [DaysWork], since monday: CalendarDay) -> HTML {
    let work = Dictionary(grouping: days, by: \.person.folded).sorted(on: \.key).map { _, own in
      (
        person: own[0].person, count: own.reduce(0) { $0 + $1.count },
        recent: own.filter { $0.day >= monday }.reduce(0) { $0 + $1.count }
      )
    }
    let busiest = work.sorted(on: { -$0.recent }).prefix(Self.mostRows)
    let rows = busiest.map {
      Self.row($0.person, [$0.recent, $0.count], Chart.bar($0.recent, of: busiest[0].recent))
    }
    let rest = work.count - busiest.count
    let title = rest > 0 ? tr("All, with \(rest.grouped) more") : tr("All")
    let total = Self.row(
      title, [work.reduce(0) { $0 + $1.recent }, work.reduce(0) { $0 + $1.count }], "")
    return Self.table([tr("Filled in by"), tr("That week"), tr("So far")], rows + [total])
  }

  private static func row(_ title: String, _ counts: [Int], _ bar: HTML) -> HTML {
    #"<tr><th scope="row"><bdi>\#(title.abridged(to: 40))</bdi></th>\#(counts.map { "<td>\($0.grouped)</td>" as HTML })<td class="bar">\#(bar)</td></tr>"#
  }

  private static func table(_ headings: [String], _ rows: [HTML], legend: HTML = "") -> HTML {
    #"<table class="chart"><thead><tr>\#(headings.map { "<th>\($0)</th>" as HTML })<th class="bar">\#(legend)</th></tr></thead><tbody>\#(rows)</tbody></table>"#
  }
}
