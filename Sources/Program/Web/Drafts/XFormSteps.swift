import SatchelCore
import SatchelDevice
import SatchelXForms

/// Draws a form from its XForm. After each edit the whole step is drawn again, since an answer can
/// change any label, list or entry.
struct XFormSteps: FormSteps {
  let relevance: [Bool]
  private let open: OpenDraft
  private let filling: any FormPrompts
  private let problems: [Problem]
  private let searches: [String: String]
  private let isChecking: Bool
  private let photos: PhotoControls

  /// - Parameter isChecking: Until then, a question that is not yet answered is not a fault.
  init(
    _ open: OpenDraft, _ filling: any FormPrompts, problems: [Problem], photos: PhotoControls,
    searches: [String: String],
    isChecking: Bool
  ) {
    self.open = open
    self.photos = photos
    self.searches = searches
    self.isChecking = isChecking
    self.filling = filling
    self.problems = problems
    relevance = filling.relevantSteps()
  }

  var languages: [String] { filling.languages.count > 1 ? filling.languages : [] }
  var language: String? { filling.language }
  var asksForPhotos: Bool { true }

  func title(ofStep step: Int) -> String {
    filling.heading(ofStep: step).label.words?.plainText ?? ""
  }
  func step(of field: String) -> Int? { filling.step(of: field) }

  func firstFault(onStep step: Int) -> String? {
    problems.first { $0.blocks && filling.step(of: $0.field) == step }?.field
  }

  func html(ofStep step: Int) throws -> HTML {
    let shown = problems.filter { isChecking || ![.unanswered, .unobtainable].contains($0.kind) }
    let controls = PromptControls(
      problems: Dictionary(grouping: shown, by: \.field), searches: searches, photos: photos)
    let heading = filling.heading(ofStep: step)
    let questions = try filling.prompts(ofStep: step, searches: searches).map(controls.html)
    return """
      <div data-positions="\(filling.wantedPositions().json)">\(controls.media(of: heading.label))\
      \(controls.hint(heading.hint))</div>\(questions)
      """
  }

  func state(ofStep step: Int) throws -> JSONValue {
    .record(["html": try html(ofStep: step).bytes.text])
  }

  func finish() throws -> FinishedContent {
    var finished = try open.rules.finish(open.draft.content)
    let wording = open.rules.wording(of: open.draft.content)
    finished.faults = finished.faults.map(wording.sentence)
    finished.flags = finished.flags.map(wording.sentence)
    return finished
  }
}
