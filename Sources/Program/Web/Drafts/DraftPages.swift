import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelXForms

/// Filling in a draft: the form's steps, then the photos, then a last look. The field app and the
/// console share it.
struct DraftPages {
  let keeper: any DraftKeeper
  let links: DraftLinks
  let request: Request
  /// Of the form's words.
  let language: String?
  /// Fields whose faults hold nothing up, since the report had them when it came.
  var excused = Set<String>()

  var screen: ScreenState {
    var screen = ScreenState(language: language, isTyping: request["typing"] != nil)
    screen.numberCustom = request["numbers"].flatMap(NumberCustom.init) ?? .unknown
    return screen
  }
  var isChecking: Bool { request["check"] != nil }

  func steps(of open: OpenDraft) throws -> any FormSteps {
    guard
      let (prompts, problems) = try open.rules.logic.prompts(
        for: open.draft.content, in: open.rules.context)
    else {
      return SchemaSteps(open, links: links, isChecking: isChecking)
    }
    let searches = Dictionary(zip(request.all("searched"), request.all("search"))) { first, _ in
      first
    }
    return XFormSteps(
      open, prompts, problems: problems, photos: photoControls(open), searches: searches,
      isChecking: isChecking)
  }

  /// - Parameters:
  ///   - discard: The button that throws it away.
  ///   - savedNote: What the page says while no edit is on its way.
  ///   - finish: What ends the last step, in place of the usual button.
  func page(discard: HTML, savedNote: String, finish: HTML? = nil) throws -> (
    title: String, body: HTML
  ) {
    let open = try keeper.open(on: screen)
    let steps = try steps(of: open)
    let shown = shownSteps(steps)
    let step = shown.first { $0 >= open.draft.step } ?? steps.relevance.count + 1
    let title: String
    let body: HTML
    switch step - steps.relevance.count {
    case 0:
      title = steps.asksForPhotos ? tr("Other photos") : tr("Photos")
      body = try photoControls(open).step(isForOthers: steps.asksForPhotos)
    case 1:
      let button = Parts.button(
        tr("Finish the report"), posting: links("complete"), kind: "primary")
      title = tr("Check and finish")
      body = "\(try review(open, steps))\(finish ?? button)"
    default: (title, body) = (steps.title(ofStep: step), try questions(of: open, steps, step: step))
    }
    let back = Parts.button(tr("Back"), posting: links("step", ["step": step - 1, "back": 1]))
    let next = Parts.button(
      tr("Next"), posting: links("step", ["step": step + 1, "leaving": isChecking ? nil : step]),
      kind: "primary")
    let place = tr("step \((shown.firstIndex(of: step) ?? 0) + 1) of \(shown.count)")
    let assignment = open.assignment.map {
      #"<p class="where"><b>\#(tr("For \($0)"))</b></p>"# as HTML
    }
    let html: HTML = """
      <p class="where"><bdi>\(open.rules.form.title)</bdi> · \(place)</p>\(assignment ?? "")\(leftBehind(open))\(body)
      <div class="buttons steps">\(if: step != shown.first, back)\(if: step != shown.last, next)</div>
      <div class="aside">\(languages(steps))\(discard)</div><p id="saved" role="status" data-saved="\(savedNote)">\(savedNote)</p>
      """
    return (title.isEmpty ? tr("Questions") : title, html)
  }

  /// Those with anything to ask, then the photos and the last look.
  func shownSteps(_ steps: any FormSteps) -> [Int] {
    let relevance = steps.relevance + [keeper.changesPhotos, true]
    return relevance.indices.filter { relevance[$0] }
  }

  private func photoControls(_ open: OpenDraft) -> PhotoControls {
    PhotoControls(open: open, keeper: keeper, links: links, mediaNames: open.rules.logic.mediaNames)
  }

  private func questions(of open: OpenDraft, _ steps: any FormSteps, step: Int) throws -> HTML {
    let code = steps.language?.languageCode ?? ""
    // A form that names no language is told by its title.
    let isRightToLeft =
      ["", "default"].contains(code)
      ? open.rules.form.title.runsLeftward : Language.isRightToLeft(code)
    return """
      <div id="answers" data-action="\(links("answer", ["step": step, "check": request["check"]]))" \
      dir="\(isRightToLeft ? "rtl" : "ltr")" lang="\(code)">\(try steps.html(ofStep: step))</div>
      """
  }

  private func languages(_ steps: any FormSteps) -> HTML {
    guard !steps.languages.isEmpty else { return "" }
    let options = steps.languages.map {
      ($0, ["", "default"].contains($0) ? tr("The form's own") : $0)
    }
    let menu = Parts.select(
      tr("Language of the form"), name: "language", options: options, chosen: steps.language)
    return #"<form method="post" action="\#(links("language"))" data-submit>\#(menu)</form>"#
  }

  private func leftBehind(_ open: OpenDraft) -> HTML {
    guard !open.draft.leftBehind.members.isEmpty else { return "" }
    let lines = AnswerWording(open.rules.form).lines(of: open.draft.leftBehind.json)
    return Parts.notice(
      tr("This version of the form has no place for some earlier answers."),
      lines.map { "\($0.label): \($0.text)" }.joined(separator: "; "), kind: "warn")
  }

  private func review(_ open: OpenDraft, _ steps: any FormSteps) throws -> HTML {
    var finished = try steps.finish()
    finished.flags += finished.faults.filter { excused.contains($0.field) }
    finished.faults.removeAll { excused.contains($0.field) }
    func list(_ faults: [FieldFault], under title: String, kind: String) -> HTML {
      let items = faults.map { fault -> HTML in
        steps.step(of: fault.field) == nil
          ? "<p>\(fault.reason)</p>"
          : Parts.button(fault.reason, posting: links("step", ["field": fault.field]))
      }
      return
        "\(if: !faults.isEmpty, #"<div class="notice \#(kind)"><strong>\#(title)</strong><div class="buttons">\#(items)</div></div>"#)"
    }
    let count = finished.content.photos.withoutSubmission.count
    let omitted = open.draft.photos.count - finished.content.photos.count
    let wording = open.rules.wording(of: finished.content)
    let changes = open.signed.map {
      "\(Parts.changes(finished.content.changes(from: $0), in: wording))<h2>\(tr("Answers"))</h2>"
        as HTML
    }
    let omission =
      tr(" \(omitted, "more is", plural: "more are") left out, as the question no longer applies.")
    return """
      \(list(finished.faults, under: tr("To correct before you finish"), kind: "bad"))
      \(list(finished.flags, under: tr("You can finish without these, and the depot will see a flag"), kind: "warn"))
      \(changes ?? "")\(Parts.answers(finished.content.payload, in: wording))
      <p>\(count.counted("photo")).\(omitted > 0 ? omission : "")</p>
      """
  }
}
