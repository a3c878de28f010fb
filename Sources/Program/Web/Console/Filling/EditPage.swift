import SatchelApp
import SatchelCore
import SatchelDepot

/// Changing a report on its own form (C5).
struct EditPage: ConsolePart {
  let screen: ConsoleScreen

  static let prefix = "edit-"

  /// An edit that was left unsaved goes on, unless the report has changed since.
  func startEdit() throws -> Response {
    let id = try screen.reportID()
    let open = try depot.amendments.open(id)
    if visitor.edits[id.description]?.start.revision != open.revision {
      let source = try depot.forms.catalog()[open.rules.form.hash]?.source
      let edit = try OfficeEdit(open, of: depot.reports.detail(of: id)) { [console] name in
        try source?.media(named: name).map(console.depot(console.environment).forms.file)
      }
      visitor.edits.keep(edit, as: id)
    }
    return Response(redirect: link(Self.prefix + "report", ["id": id]))
  }

  func edit() throws -> Response? {
    let id = try screen.reportID()
    guard let edit = visitor.edits[id.description] else {
      throw SatchelError(
        .notFound, tr("That edit has ended."), hint: tr("Open the report to see where it stands."))
    }
    let links = DraftLinks(prefix: Self.prefix, id: id.description)
    let pages = DraftPages(
      keeper: edit, links: links, request: request,
      language: edit.language.withLock { $0 } ?? console.frame.languages.formLanguage(for: request),
      excused: edit.flagged)
    switch (request.method, String(request.page.dropFirst(Self.prefix.count))) {
    case ("GET", "report"): return try editPage(pages)
    case ("GET", "photo"): return try ReportPage(screen: screen).photo()
    case ("POST", "complete"): return try pages.goToFirstFault() ?? save(edit, of: id)
    case ("POST", "language"):
      edit.language.withLock { $0 = request.filled("language") }
      return pages.show()
    case ("POST", "discard"):
      visitor.edits.keep(nil, as: id)
      return Response(redirect: link("report", ["id": id]))
    case (_, let action): return try pages.respond(to: action)
    }
  }

  private func editPage(_ pages: DraftPages) throws -> Response {
    let finish: HTML = """
      <form method="post" action="\(pages.links("complete"))">\(screen.signature(needingReason: true))
      <button class="primary">\(tr("Save the changes"))</button></form>
      """
    let discard = Parts.button(
      tr("Leave it unchanged"), posting: pages.links("discard"),
      confirming: tr("Throw your changes away?"))
    let (title, body) = try pages.page(
      discard: discard, savedNote: tr("Nothing changes until you save, on the last step"),
      finish: finish)
    return try screen.show(title, #"<div class="filling">\#(body)</div>"#)
  }

  private func save(_ edit: OfficeEdit, of id: ReportID) throws -> Response {
    let next = link("report", ["id": id])
    guard edit.content.payload != edit.start.content.payload || edit.start.revision == 0 else {
      visitor.edits.keep(nil, as: id)
      return screen.go(to: next, saying: tr("No answer was changed, so the report is as it was."))
    }
    var options = Amendments.Options(shownHead: edit.start.revision)
    // Every step of the edit has shown them.
    options.mayLeaveAnswersBehind = true
    let amendment = try depot.amendments.amend(
      id, .whole(edit.content), by: screen.signer(), reason: request.require("reason"), options)
    visitor.edits.keep(nil, as: id)
    return screen.go(
      to: next, saying: tr("Saved as revision \(amendment.revision)."), amendment.warnings)
  }
}
