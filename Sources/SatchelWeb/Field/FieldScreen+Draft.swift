import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// Filling in a draft: the form's steps, then the photos, then a last look.
extension FieldScreen {
  private func layout(of form: Form) -> FormLayout {
    FormLayout(form, language: app.language.withLock { $0 })
  }

  func draft(_ draft: Draft, _ detail: DeviceReportDetail) throws -> Response {
    let id = detail.summary.id
    let layout = layout(of: detail.form)
    let titles =
      layout.steps.map { $0.title.isEmpty ? "Questions" : $0.title } + [
        "Photos", "Check and finish",
      ]
    let step = min(draft.step, titles.count - 1)
    func go(_ title: String, to step: Int, kind: String = "") -> HTML {
      Parts.button(title, posting: link("step", ["id": id, "step": step]), kind: kind)
    }
    let body: HTML
    if step < layout.steps.count {
      let controls = FormControls(
        layout, draft: draft, report: id, isChecking: request["check"] != nil,
        language: app.language.withLock { $0 })
      body = controls.html(of: layout.steps[step])
    } else {
      body =
        step == layout.steps.count ? try photos(of: draft, detail) : review(draft, detail, layout)
    }
    let languages: HTML =
      #"<form method="post" action="\#(link("language", ["id": id]))" data-submit>\#(Parts.select("Language", name: "language", options: [("", "The form's own")] + layout.languages.map { ($0, $0) }, chosen: app.language.withLock { $0 }))</form>"#
    let left = Parts.notice(
      "This version of the form has no place for some earlier answers.",
      draft.leftBehind.members.map { "\($0): \($1.string ?? $1.description)" }.joined(
        separator: "; "), kind: "warn")
    return try show(
      titles[step],
      #"<p class="where"><bdi>\#(detail.form.title)</bdi> · step \#(step + 1) of \#(titles.count)</p>\#(if: !draft.leftBehind.members.isEmpty, left)"#,
      body,
      #"<div class="buttons steps">\#(if: step > 0, go("Back", to: step - 1))\#(if: step < titles.count - 1, go("Next", to: step + 1, kind: "primary"))</div>"#,
      #"<div class="aside">\#(if: !layout.languages.isEmpty, languages)\#(Parts.button("Discard this draft", posting: link("discard", ["id": id]), confirming: "Throw this draft away?"))</div>"#,
      #"<p id="saved" role="status">✓ Saved</p>"#)
  }

  func editDraft(_ id: ReportID) throws -> Response? {
    let detail = try device.reports.detail(of: id)
    let layout = layout(of: detail.form)
    let path = try request["path"].map { try [String](json: JSONValue(parsing: Bytes($0))) } ?? []
    try Limit.jsonDepth.check(path.count)
    switch request.page {
    case "answer":
      try device.drafts.answer(
        id,
        edits: [
          .put(FormControls.value(from: request.all("value"), at: path, in: detail.form), at: path)
        ])
      guard let draft = try device.reports.detail(of: id).draft else { return nil }
      return Response(
        json: FormControls(
          layout, draft: draft, report: id, isChecking: request["check"] != nil, language: nil
        ).state)
    case "add-entry":
      try device.drafts.answer(
        id,
        edits: [
          .put(
            .array((detail.content.payload.value(at: path)?.array ?? []) + [.emptyObject]), at: path
          )
        ])
    case "remove-entry": try device.drafts.answer(id, edits: [.put(nil, at: path)])
    case "step":
      try device.drafts.answer(id, edits: [], step: request.number("step"))
      if let field = request["field"] {
        return Response(redirect: link("report", ["id": id, "check": 1, "field": field]))
      }
    case "language": app.language.withLock { $0 = request.filled("language") }
    case "upload":
      var photo = NewPhoto(
        Path(try request.require("name")), field: request.filled("field"),
        caption: request.filled("caption"))
      photo.content = request.body
      return Response(
        json: .record([
          "warnings": try device.attachments.attach([photo], to: id).warnings.map(\.forScreens)
        ]))
    case "detach": _ = try device.attachments.detach(request.require("hash"), from: id)
    case "complete":
      if let response = try goToFirstFault(of: id) { return response }
      try device.drafts.answer(
        id, edits: [.replace(layout.applicable(detail.content.payload).payload)])
      _ = try device.drafts.complete(id)
    default: return nil
    }
    return Response(redirect: link("report", ["id": id]))
  }

  /// Nil if no field on any step is faulty.
  func goToFirstFault(of id: ReportID) throws -> Response? {
    let detail = try device.reports.detail(of: id)
    let layout = layout(of: detail.form)
    for fault in detail.form.schema.faults(in: layout.applicable(detail.content.payload).payload) {
      guard let step = layout.step(of: fault.field) else { continue }
      try device.drafts.answer(id, edits: [], step: step)
      return Response(redirect: link("report", ["id": id, "check": 1, "field": fault.field]))
    }
    return nil
  }

  private func photos(of draft: Draft, _ detail: DeviceReportDetail) throws -> HTML {
    let id = detail.summary.id
    let policy = detail.form.photos
    let used = detail.photos.totalBytes
    let figures = try draft.photos.map { photo in
      let remove = Parts.button(
        "Remove", posting: link("detach", ["id": id, "hash": photo.sha256]),
        confirming: "Take this photo off the report?")
      return Parts.figure(
        photo, of: id, isHere: try device.reports.hasPhoto(photo.sha256),
        slot: policy.slots.first { $0.name == photo.field }?.title, action: remove)
    }
    let wanted = policy.slots.first { slot in !draft.photos.contains { $0.field == slot.name } }?
      .name
    let slots =
      policy.slots.map { slot in
        (slot.name, slot.title + (draft.photos.contains { $0.field == slot.name } ? " ✓" : ""))
      } + [("", "Something else")]
    return """
      <form id="photos" action="\(link("upload", ["id": id]))">\(if: !policy.slots.isEmpty, Parts.select("A photo of", name: "field", options: slots, chosen: wanted ?? ""))
      \(Parts.input("Caption (optional)", name: "caption"))<video hidden autoplay playsinline muted></video>
      <div class="buttons"><button type="button" id="camera">Use the camera</button><button type="button" id="shutter" class="primary" hidden>Take the photo</button>
      <label class="button">Choose files<input type="file" multiple></label></div><p class="guidance" role="alert"></p></form>
      <p><meter max="\(policy.maxBytes)" value="\(used)"></meter> \(used.asByteSize) of \(policy.maxBytes.asByteSize) used. No photo is required.</p>
      <div class="photos">\(figures)</div>
      """
  }

  private func review(_ draft: Draft, _ detail: DeviceReportDetail, _ layout: FormLayout) -> HTML {
    let id = detail.summary.id
    let payload = layout.applicable(draft.payload).payload
    let faults = detail.form.faults(in: payload, photos: draft.photos).map { fault -> HTML in
      let words =
        "\(layout.label(fault.field) ?? detail.form.root.field(at: fault.field)?.title ?? fault.field) \(fault.reason)"
      return layout.step(of: fault.field).map {
        Parts.button(words, posting: link("step", ["id": id, "step": $0, "field": fault.field]))
      } ?? "<p>\(words)</p>"
    }
    return """
      \(if: !faults.isEmpty, #"<div class="notice bad"><strong>To correct before you finish</strong><div class="buttons">\#(faults)</div></div>"#)
      \(Parts.answers(payload, of: detail.form))<p>\(draft.photos.count.counted("photo")).</p>
      \(Parts.button("Finish the report", posting: link("complete", ["id": id]), kind: "primary"))
      """
  }
}
