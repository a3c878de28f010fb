import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelXForms

/// What a draft's buttons and its script ask for.
extension DraftPages {
  /// Nil if there is no such action.
  func respond(to action: String) throws -> Response? {
    let path = try request["path"].map { try [String](json: JSONValue(parsing: Bytes($0))) } ?? []
    try Limit.jsonDepth.check(path.count)
    switch (request.method, action) {
    case ("GET", "media"):
      let name = try request.require("name")
      return try keeper.media(named: name).map { try Response(formMedia: $0, named: name) }
    case ("POST", "answer"): return try answer(at: path)
    case ("POST", "add-entry"):
      let entries = try keeper.open(on: screen).draft.payload.value(at: path)?.array ?? []
      try Limit.repeatEntries.check(entries.count + 1)
      let edit: AnswerEdit =
        entries.isEmpty
        ? .put([.emptyObject], at: path) : .put(.emptyObject, at: path + [String(entries.count)])
      try keeper.answer([edit], step: nil, on: screen)
      return show(field: (path + [String(entries.count)]).joined(separator: "."))
    case ("POST", "remove-entry"):
      try keeper.answer([.put(nil, at: path)], step: nil, on: screen)
      return show(field: path.dropLast().joined(separator: "."))
    case ("POST", "step"): return try move()
    case ("POST", "upload"): return try upload()
    case ("POST", "detach"):
      let photos = try keeper.open(on: screen).draft.photos
      let same = photos.filter { $0.sha256.description == request["hash"] }
      try (same.first { $0.field == request["field"] } ?? same.first).map(keeper.detach)
      return show(field: request["field"])
    default: return nil
    }
  }

  func show(field: String? = nil, isChecking: Bool = false) -> Response {
    Response(redirect: links("report", ["check": isChecking ? 1 : nil, "field": field]))
  }

  /// Nil if no field on any step is faulty.
  func goToFirstFault() throws -> Response? {
    let steps = try steps(of: keeper.open(on: screen))
    for fault in try steps.finish().faults where !excused.contains(fault.field) {
      guard let step = steps.step(of: fault.field) else { continue }
      try keeper.answer([], step: step, on: screen)
      return show(field: fault.field, isChecking: true)
    }
    return nil
  }

  /// With no path it saves nothing, as when a list is searched.
  private func answer(at path: [String]) throws -> Response {
    var open = try keeper.open(on: screen)
    var edits: [AnswerEdit] = []
    if !path.isEmpty {
      edits = try open.rules.logic.edits(
        typed: request.all("value"), at: path, in: open.rules.context)
      try keeper.answer(edits, step: nil, on: screen)
      open = try keeper.open(on: screen)
    }
    let steps = try steps(of: open)
    let step =
      try request.number("step") ?? steps.step(of: path.joined(separator: ".")) ?? open.draft.step
    let state = step < steps.relevance.count ? try steps.state(ofStep: step) : .emptyObject
    return Response(
      json: state.adding(.record(["alsoAnswered": Self.answers(edits, apartFrom: path)])))
  }

  /// By field, what an edit has put into other boxes than its own, as a pasted position does.
  private static func answers(_ edits: [AnswerEdit], apartFrom path: [String]) -> JSONObject {
    var answers = JSONObject()
    for case .put(let value?, let place) in edits where place != path {
      answers[place.joined(separator: ".")] = .string(value.description)
    }
    return answers
  }

  /// Next shows a step's faults once. Pressed again it goes on, since the answer may not be at hand.
  private func move() throws -> Response {
    let steps = try steps(of: keeper.open(on: screen))
    if let field = try request.number("leaving").flatMap(steps.firstFault) {
      return show(field: field, isChecking: true)
    }
    let wanted = try request.number("step") ?? request["field"].flatMap(steps.step(of:))
    let earlier = shownSteps(steps).last { $0 <= wanted ?? 0 }
    try keeper.answer([], step: request["back"] == nil ? wanted : earlier ?? 0, on: screen)
    return show(field: request["field"], isChecking: request["field"] != nil)
  }

  private func upload() throws -> Response {
    var photo = NewPhoto(
      Path(try request.require("name")), field: request.filled("field"),
      caption: request.filled("caption"))
    photo.content = request.body
    let warnings = try keeper.attach(photo)
    // A question holds one file. The earlier goes only once the new one is safe.
    if request["only"] != nil {
      let own = try keeper.open(on: screen).draft.photos.filter { $0.field == photo.field }
      try own.dropLast().forEach(keeper.detach)
    }
    return Response(json: .record(["warnings": warnings.map(\.forScreens)]))
  }
}
