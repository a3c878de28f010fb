import SatchelApp
import SatchelCore
import SatchelDevice

/// Drafts in the device's store.
extension FieldScreen {
  /// A form follows the language of the screens, unless another is chosen for it.
  var screen: ScreenState {
    ScreenState(
      language: app.language.withLock { $0 } ?? app.frame.languages.formLanguage(for: request))
  }

  func pages(of id: ReportID) -> DraftPages {
    DraftPages(
      keeper: StoredDraft(device: device, id: id),
      links: DraftLinks(prefix: "", id: id.description),
      request: request, language: screen.language)
  }

  func draft(_ report: ReportSummary) throws -> Response {
    let id = report.id
    let discard = Parts.button(
      tr("Discard this draft"), posting: link("discard", ["id": id]),
      confirming: tr("Throw this draft away?"))
    let (title, body) = try pages(of: id).page(discard: discard, savedNote: tr("✓ Saved"))
    return try show(title, Self.officeNote(on: report), body)
  }

  func editDraft(_ id: ReportID) throws -> Response? {
    let pages = pages(of: id)
    switch request.page {
    case "language": app.language.withLock { $0 = request["language"] }
    case "complete":
      if let response = try pages.goToFirstFault() { return response }

      _ = try device.drafts.complete(id, on: screen)
    default: return try pages.respond(to: request.page)
    }
    return pages.show()
  }
}

private struct StoredDraft: DraftKeeper {
  let changesPhotos = true
  let device: DeviceEngine
  let id: ReportID

  func open(on screen: ScreenState) throws -> OpenDraft { try device.drafts.open(id, on: screen) }

  func answer(_ edits: [AnswerEdit], step: Int?, on screen: ScreenState) throws {
    try device.drafts.answer(id, edits: edits, step: step, on: screen)
  }

  func attach(_ photo: NewPhoto) throws -> [Warning] {
    try device.attachments.attach([photo], to: id).warnings
  }
  func detach(_ photo: Photo) throws { try device.attachments.detach(photo, from: id) }
  func has(_ photo: Photo) throws -> Bool { try device.reports.hasPhoto(photo.sha256) }

  func media(named name: String) throws -> Bytes? {
    let form = try open(on: ScreenState(language: nil)).draft.formHash
    return try device.forms.catalog()[form]?.source?.media(named: name).map(
      device.forms.file)
  }
}
