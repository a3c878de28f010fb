import SatchelCore
import SatchelDevice
import SatchelXForms

/// The markup for taking photos, choosing files and signing.
struct PhotoControls {
  let open: OpenDraft
  let keeper: any DraftKeeper
  let links: DraftLinks
  /// Those of the form's own files that are there.
  let mediaNames: Set<String>

  /// A question of an XForm, which holds one file.
  ///
  /// - Parameter type: Such as `image/*`.
  func question(_ prompt: Prompt, accepting type: String) throws -> HTML {
    let own = open.draft.photos.filter { $0.field == prompt.name }
    guard keeper.changesPhotos else {
      return
        "\(try figures(own, namingSlots: false))<p><small>\(tr("Only its inspector can change this."))</small></p>"
    }
    let isDrawn = !prompt.appearances.isDisjoint(with: ["signature", "draw"])
    let isPicture = type.hasPrefix("image")
    let pad: HTML = """
      <canvas class="pad" width="720" height="360" aria-label="\(tr("Sign or draw here"))"></canvas><div class="buttons">\
      <button type="button" data-drawn class="primary">\(tr("Keep it"))</button><button type="button" data-wipe>\(tr("Start again"))</button></div>
      """
    let chooser: HTML =
      #"<label class="button">\#(own.isEmpty ? tr("Choose a file") : tr("Choose another"))<input type="file" accept="\#(type.hasSuffix("/*") && !type.hasPrefix("application") ? type : "")"></label>"#
    let means: HTML =
      isDrawn
      ? (own.isEmpty ? pad : "")
      : isPicture ? camera(beside: chooser) : #"<div class="buttons">\#(chooser)</div>"#
    return """
      \(try figures(own, namingSlots: false))<div data-attach="\(links("upload", ["field": prompt.name, "only": 1]))" data-keep>\(means)\
      <p class="guidance" role="alert"></p></div>
      """
  }

  /// The step for photos.
  ///
  /// - Parameter isForOthers: Whether the form's own questions have taken those that it asks for.
  func step(isForOthers: Bool) throws -> HTML {
    let policy = open.rules.form.photos
    let photos = open.draft.photos.withoutSubmission
    let used = photos.adding(uploads: open.uploads).totalBytes
    let slots = isForOthers ? [] : policy.slots
    let wanted = slots.first { slot in !photos.contains { $0.field == slot.name } }?.name
    let options = slots.map { slot in
      (slot.name, slot.title + (photos.contains { $0.field == slot.name } ? " ✓" : ""))
    }
    let slot = Parts.select(
      tr("A photo of"), name: "field", options: options + [("", tr("Something else"))],
      chosen: wanted ?? ""
    )
    return """
      <form id="photos" data-attach="\(links("upload"))">\(if: !slots.isEmpty, slot)\(Parts.input(tr("Caption (optional)"), name: "caption"))
      \(camera(beside: #"<label class="button">\#(tr("Choose files"))<input type="file" multiple></label>"#))<p class="guidance" role="alert"></p></form>
      <p><meter max="\(policy.maxBytes)" value="\(used)"></meter> \(tr("\(used.asByteSize) of \(policy.maxBytes.asByteSize) used.")) \
      \(isForOthers ? tr("Add any that the form did not ask for, or go on.") : tr("No photo is required."))</p>
      \(try figures(isForOthers ? photos.filter { $0.field == nil } : photos, namingSlots: true))
      """
  }

  private func camera(beside chooser: HTML) -> HTML {
    """
    <video hidden autoplay playsinline muted></video><div class="buttons"><button type="button" data-camera>\(tr("Use the camera"))</button>\
    <button type="button" data-shutter class="primary" hidden>\(tr("Take the photo"))</button>\(chooser)</div>
    """
  }

  private func figures(_ photos: [Photo], namingSlots: Bool) throws -> HTML {
    let wording =
      namingSlots
      ? AnswerWording(open.rules.form, language: open.rules.context.screen?.language) : nil
    let figures = try photos.map { photo in
      let remove = Parts.button(
        tr("Remove"), posting: links("detach", ["hash": photo.sha256, "field": photo.field]),
        confirming: tr("Take this photo off the report?"))
      return Parts.figure(
        photo, at: links("photo", ["hash": photo.sha256]), isHere: try keeper.has(photo),
        slot: photo.field.flatMap { wording?.label(of: $0) },
        action: "\(if: keeper.changesPhotos, remove)")
    }
    return #"<div class="photos">\#(figures)</div>"#
  }
}
