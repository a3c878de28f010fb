import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPhotos

/// One report's page.
struct ReportPage: ConsolePart {
  let screen: ConsoleScreen

  func report() throws -> Response {
    let detail = try depot.reports.show(screen.reportID())
    let forms = try depot.forms.catalog()
    let report = detail.report
    let content = ReportContent(
      payload: detail.payload ?? detail.history.last?.operation.payload ?? .emptyObject, photos: [])
    let wording = detail.rules?.wording(of: content) ?? AnswerWording(nil)
    let flags = detail.flags.map {
      "<li><bdi>\(wording.sentence(for: $0).reason)</bdi></li>" as HTML
    }
    let (answers, figures) = answersAndPhotos(of: detail, in: wording)
    let history = History(
      items: detail.history, forms: forms, rules: detail.rules, reviews: detail.reviews)
    return try screen.show(
      report.name ?? detail.assignment?.title ?? report.assignmentID
        ?? forms.title(of: report.formID),
      """
      <div class="toolbar">\(try facts(of: report, forms))\(try neighbours(of: report.id))</div>\(Parts.warnings(detail.warnings))\(duplicates(of: detail))\(DecisionsPage(screen: screen).proposals(of: detail, in: wording))
      \(if: !flags.isEmpty, #"<div class="notice warn"><strong>\#(tr("Flagged by the form's rules"))</strong><ul>\#(flags)</ul></div>"#)
      <div class="columns"><div>\(answers)\(if: !figures.isEmpty, #"<h2>\#(tr("Photos"))</h2><div class="photos">\#(figures)</div>"#)</div>
      <div>\(reviewPanel(for: detail))\(rowsChanged(by: detail))\(try detail.assignment.map { try planPanel(for: $0, beside: report.id) } ?? "")\(MovePanel(screen: screen).mover(of: report))\(history.html)</div></div>
      <div class="aside">\(Parts.button(tr("Download its evidence package"), posting: link("evidence", ["id": report.id])))
      \(screen.offer("erase", #"<a class="button" href="\#(link("erase", ["id": report.id]))">\#(tr("Erase…"))</a>"#))
      <small>\(tr("ID")) <code>\(report.id)</code></small></div>
      """)
  }

  /// A photo stands beside its question. Those that have none are left over.
  private func answersAndPhotos(of detail: DepotReportDetail, in wording: AnswerWording) -> (
    HTML, [HTML]
  ) {
    let id = detail.report.id
    func figure(_ held: HeldPhoto, slot: String? = nil) -> HTML {
      Parts.figure(
        held.photo, at: link("photo", ["id": id, "hash": held.photo.sha256]), isHere: held.isHeld,
        slot: slot)
    }
    let payload = detail.answers.map { $0.leftBehind.json.adding($0.payload) }
    let names = Set(
      (payload.map { wording.lines(of: $0) } ?? []).filter(\.isAsked).map {
        $0.place.joined(separator: ".")
      })
    let byField = Dictionary(grouping: detail.photos) { $0.photo.field ?? "" }
    let others = detail.photos.filter { !names.contains($0.photo.field ?? "") }.map {
      figure($0, slot: $0.photo.field.map(wording.label(of:)))
    }
    guard let payload else { return ("", others) }

    let answers = Parts.answers(payload, in: wording) { line in
      guard line.isAsked else { return "\(line.text)" }
      let name = line.place.joined(separator: ".")
      return byField[name].map { #"<div class="photos">\#($0.map { figure($0) })</div>"# }
        ?? (screen.mayPost("correct")
          ? CorrectionPage.opener(line.text, for: name, of: id) : "\(line.text)")
    }
    return ("<h2>\(tr("Answers"))</h2>\(answers)", others)
  }

  /// The reports before and after it, in the list that it was opened from.
  private func neighbours(of id: ReportID) throws -> HTML {
    guard let position = try request.number("at") else { return "" }
    let query = ListQuery(request)
    let first = max(0, position - 1)
    let rows = try screen.office().rows(
      query.reportFilter(), order: AnswerGrid.order(of: query), skipping: first, limit: 3)
    let places = zip(first..., rows).filter { $1.id != id }
    func button(_ title: String, to place: (Int, AnswerTable.Row)?) -> HTML {
      place.map {
        #"<a class="button" href="\#(query.link(toReport: $1.id, at: $0))">\#(title)</a>"#
      } ?? ""
    }
    // A mark or a correction may have taken it out of the list, and the next has then moved up.
    let list = query.link("reports", ["start": position - position % Parts.pageSize])
    return """
      <div class="buttons">\(button(tr("Previous"), to: places.first { $0.0 < position }))<a class="button" href="\(list)">\(tr("To the list"))</a>\
      \(button(tr("Next"), to: places.first { $0.0 >= position }))</div>
      """
  }

  private func facts(of report: DepotReport, _ forms: FormCatalog) throws -> HTML {
    let inspector = try People(at: depot)[report.account]
    let person: HTML =
      #"<a href="\#(link("reports", ["form": report.formID, "filledBy": report.filledBy]))"><bdi>\#(report.filledBy)</bdi></a> · "#
    return """
      <p class="facts">\(Parts.badge(report.revision.map { _ in report.review }))
      <a href="\(link("reports", ["form": report.formID]))"><bdi>\(forms.title(of: report.formID))</bdi></a> ·
      \(if: report.filledBy != inspector, person)<a href="\(link("reports", ["form": report.formID, "account": report.account]))"><bdi>\(inspector)</bdi></a> ·
      \(tr("received \(report.received.readableDay)"))\(report.revision.map { tr(" · revision \($0)") } ?? "")</p>
      """
  }

  private func reviewPanel(for detail: DepotReportDetail) -> HTML {
    let report = detail.report
    guard report.duplicateOf == nil, report.revision != nil || detail.proposals.isEmpty else {
      return ""
    }
    let isEditing = visitor.edits[report.id.description] != nil
    let edit = Parts.button(
      isEditing ? tr("Go on editing") : tr("Edit the answers"),
      posting: link("edit", ["id": report.id]))
    guard let revision = report.revision else {
      return screen.offer("edit", #"<div class="buttons">\#(edit)</div>"#)
    }
    let current = detail.reviews.current(onRevision: revision)
    let buttons: HTML = """
      <form method="post" action="\(ListQuery(request).link("mark", ["id": report.id, "at": request["at"], "report": "\(report.id):\(revision)"]))">\(Parts.noDefaultButton)
      \(MarksPanel(screen: screen).stateButtons(without: report.review))</form>\(edit)
      """
    return """
      <section class="actions"><h2>\(tr("Review"))</h2><p><bdi class="text">\(current?.sentence ?? tr("Nobody has reviewed this revision."))</bdi></p>
      \(screen.offer("mark", buttons))</section>
      """
  }

  /// Its row of the plan, with the other reports that share each value.
  private func planPanel(for assignment: Assignment, beside id: ReportID) throws -> HTML {
    let (mostColumns, mostLinks) = (50, 4)
    let office = try screen.office()
    let details = assignment.details.members.map { ($0.key, $0.value.string ?? "") }
    let cells = ([("title", assignment.title ?? "")] + details).filter { !$0.1.isEmpty }.prefix(
      mostColumns)
    let lines = try cells.map { column, value -> HTML in
      var filter = ReportFilter()
      filter.plan = [(column, value)]
      let others =
        Assignment.isPosition(column: column)
        ? [] : try office.rows(filter, limit: mostLinks + 2).filter { $0.id != id }
      let all = link("reports", keeping: [(ListQuery.planPrefix + column, value)], changing: [:])
      let links: [HTML] =
        others.count > mostLinks
        ? [#"<li><a href="\#(all)">\#(tr("All reports with this value"))</a></li>"#]
        : others.map {
          #"<li><a href="\#(link("report", ["id": $0.id]))"><bdi>\#(AnswerGrid.title(of: $0))</bdi>, \#($0.received.readableDay)</a></li>"#
        }
      let line: HTML = """
        <dt><bdi>\(ListQuery.title(ofColumn: column))</bdi></dt><dd><bdi>\(value)</bdi>\(if: !links.isEmpty, "<ul>\(links)</ul>")</dd>
        """
      return "\(if: column != "title" || !links.isEmpty, line)"
    }
    return """
      <h2>\(tr("In the plan"))</h2><dl><dt>\(tr("Assignment"))</dt><dd><bdi>\(assignment.id)</bdi>\(assignment.due.map { tr(", due \($0)") } ?? "")</dd>\(lines)</dl>
      """
  }

  private func rowsChanged(by detail: DepotReportDetail) -> HTML {
    let changes = detail.history.last { $0.verdict?.revision != nil }?.operation.entities ?? []
    let links = changes.prefix(Parts.pageSize).map { change -> HTML in
      let title = change.values[EntityChange.label]?.string ?? change.name
      return
        #"<li><a href="\#(EntityPage.address(of: change.name, in: change.list))"><bdi>\#(change.list): \#(title)</bdi></a></li>"#
    }
    return "\(if: !links.isEmpty, "<h2>\(tr("In lists"))</h2><ul>\(links)</ul>")"
  }

  private func duplicates(of detail: DepotReportDetail) -> HTML {
    func links(_ ids: [ReportID]) -> HTML {
      "\(ids.map { #" <a href="\#(link("report", ["id": $0]))">\#($0.short)</a>"# as HTML })"
    }
    if let original = detail.report.duplicateOf {
      return
        #"<p class="notice">\#(Parts.sentence(tr("A phone sent this to two devices. The report that counts is %1."), links([original])))</p>"#
    }
    let notice: HTML =
      #"<p class="notice">\#(Parts.sentence(tr("A phone also sent this to another device, as %1. It counts once, and all the files are shown here."), links(detail.duplicates)))</p>"#
    return "\(if: !detail.duplicates.isEmpty, notice)"
  }

  func photo() throws -> Response? {
    let photos = try depot.reports.detail(of: screen.reportID())
      .photos
    guard let held = photos.first(where: { $0.photo.sha256.description == request["hash"] }),
      let content = try depot.reports.open(held)
    else { return nil }
    return try Response(
      photo: held.photo, content: content,
      thumbnailBy: request["small"] == nil ? nil : JPEGShrinker())
  }
}
