import SatchelApp
import SatchelCore
import SatchelDevice

/// One report: reading it, and settling a conflict.
extension FieldScreen {
  var reportID: ReportID { get throws { try device.reports.id(matching: request.require("id")) } }

  func report() throws -> Response {
    let detail = try device.reports.show(reportID, on: screen)
    guard detail.draft == nil else { return try draft(detail.summary) }
    let wording = detail.rules.wording(of: detail.content)
    let summary = detail.summary
    let id = detail.summary.id
    let figures = try detail.photos.map {
      Parts.figure(
        $0, at: link("photo", ["id": id, "hash": $0.sha256]),
        isHere: try device.reports.hasPhoto($0.sha256), slot: $0.field.map(wording.label(of:)))
    }
    func resolving(by choice: String) -> String {
      link("resolve", ["id": id, "choice": choice, "head": summary.revision ?? 0])
    }
    let withdraw = Parts.button(
      detail.headPayload == nil ? tr("Withdraw it") : tr("Take the depot's version"),
      posting: resolving(by: "theirs"),
      confirming: tr("Give up your version? It stays in the report's history."))
    var top: HTML = ""
    var content: HTML =
      #"\#(Parts.answers(detail.content.payload, in: wording))<div class="photos">\#(figures)</div>"#
    let situation = summary.situation
    switch situation {
    case .conflictsWithHead:
      top = Parts.notice(
        tr("Someone else changed this report too."),
        tr(
          "Choose for each field, or take one whole version. Nothing is lost: both stay in the history."
        ),
        kind: "bad")
      content = """
        <form method="post" action="\(resolving(by: "merge"))">
        \(detail.comparison.map { Parts.comparison($0, in: wording, proposal: tr("Mine"), head: tr("Depot"), isChoosing: true) } ?? "")
        <button class="primary">\(tr("Send these choices"))</button></form>
        <div class="buttons">\(Parts.button(tr("Keep all of mine"), posting: resolving(by: "mine")))\(withdraw)</div>
        """
    case .waitsForDecision, .revoked, .rejected:
      let code = summary.code
      let isWaiting = !situation.needsCorrection
      let said = detail.history.compactMap(\.decision).last.map {
        tr("\($0.by) wrote: \($0.reason)")
      }
      let text =
        isWaiting
        ? tr("The depot has it, and a person there will decide.")
        : code == .dismissed
          ? said : detail.faults.map { wording.sentence(for: $0).reason }.joined(separator: "; ")
      let correct = Parts.button(
        tr("Correct it"), posting: link("amend", ["id": id]), kind: "primary")
      top =
        #"\#(Parts.notice(tr("Not applied: \(Parts.reason(code))."), text ?? "", kind: "bad"))<div class="buttons">\#(if: !isWaiting, correct)\#(if: situation.canGiveUp, withdraw)</div>"#
    case .nothingToSettle:
      let isReturned = summary.returned != nil
      let change = Parts.button(
        isReturned ? tr("Correct it") : tr("Change it"), posting: link("amend", ["id": id]),
        kind: isReturned ? "primary" : "")
      top = #"<div class="buttons">\#(change)</div>"#
    }
    return try show(
      summary.name ?? summary.assignmentID.map(device.assignments.title) ?? detail.form.title,
      "<p>\(Self.badge(summary)) <bdi>\(detail.form.title)</bdi> · <bdi>\(id.short)</bdi></p>",
      Self.officeNote(on: summary), top, content,
      History(items: detail.history, forms: device.forms.catalog(), rules: detail.rules).html)
  }

  func photo() throws -> Response? {
    let detail = try device.reports.detail(of: reportID)
    let hash = request["hash"].flatMap(Digest.init(hex:))
    guard let photo = detail.content.photos.first(where: { $0.sha256 == hash }) else { return nil }
    return try Response(
      photo: photo, content: device.reports.openPhoto(photo.sha256),
      thumbnailBy: request["small"] == nil ? nil : device.shrinker)
  }

  /// Everything that a button posts. Most lead back to the report.
  func act() throws -> Response? {
    if request.page == "new" {
      let id = try device.drafts.start(
        request["assignment"].map(ReportSubject.assignment) ?? .form(request.require("form")),
        on: screen)
      return Response(redirect: link("report", ["id": id]))
    }
    let id = try reportID
    switch request.page {
    case "amend":
      let warnings = try device.drafts.amend(id).warnings
      let next =
        try pages(of: id).goToFirstFault() ?? Response(redirect: link("report", ["id": id]))
      // The draft's own page shows the answers that were left behind.
      return try pause(on: warnings.filter { $0.code != .answersLeftBehind }, of: id) ?? next
    case "resolve":
      let result = try device.conflicts.resolve(
        id, resolution(of: id), shownHead: request.shownRevision(), on: screen)
      if let page = try pause(on: result.warnings, of: id) { return page }
    case "discard":
      try device.drafts.discard(id)
      return Response(redirect: "./")
    default: return try editDraft(id)
    }
    return Response(redirect: link("report", ["id": id]))
  }

  /// A page with the warnings, since a redirect would lose them. Nil if there are none.
  private func pause(on warnings: [Warning], of id: ReportID) throws -> Response? {
    guard !warnings.isEmpty else { return nil }
    return try show(
      tr("Saved, with a note"), "\(Parts.warnings(warnings))",
      #"<a class="button primary" href="\#(link("report", ["id": id]))">\#(tr("Go on"))</a>"#)
  }

  private func resolution(of id: ReportID) throws -> Resolution {
    guard request["choice"] == "merge" else {
      return try request.choice("choice", among: ["mine": .keepLocal, "theirs": .acceptDepot])
    }
    let detail = try device.reports.detail(of: id)
    // The rows are matched by their order, which holds only for the head that was shown. On any
    // other the engine refuses.
    let revision = detail.summary.revision ?? 0
    guard try request.shownRevision() == revision else { return .merge([]) }
    return .merge(try detail.comparison?.edits(keepingHead: request.keepsHead) ?? [])
  }
}
