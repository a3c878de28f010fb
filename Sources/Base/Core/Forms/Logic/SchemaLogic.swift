/// The logic of a form that is run by its schema alone.
package struct SchemaLogic: FormLogic {
  package let form: Form
  package internal(set) var obstacle: SatchelError?

  /// Why the XForm that stands beside it cannot be run. Its schema has the same rules.
  var lapse: SatchelError?

  package init(_ form: Form) { self.form = form }

  package var mediaNames: Set<String> { [] }
  package var photoEdge: Int? { nil }
  package var assignmentQuestion: [String]? { nil }
  package var entityLists: [EntityList] { [] }
  package var bytesInMemory: Int { 0 }
  package var readsLastReport: Bool { false }
  package var languages: [String] { form.json["labels"]?.object?.keys ?? [] }

  package func start(from details: JSONObject, in context: FillingContext) throws -> JSONValue {
    if let obstacle { throw obstacle }
    return form.prefilled(from: details).answers
  }

  package func misfits(among details: JSONObject, in context: FillingContext) -> [FieldFault] {
    form.prefilled(from: details).misfits
  }

  package func takesNumber(from column: String) -> Bool {
    (form.json["prefill"]?.object?.members ?? []).contains { field, source in
      source.string?.matchKey == column.matchKey
        && form.root.field(at: field)?.types.contains(where: ["number", "integer"].contains) == true
    }
  }

  package func edits(typed texts: [String], at place: [String], in context: FillingContext)
    -> [AnswerEdit]
  {
    let group = place.dropLast().reduce(Optional(form.root)) { $0?.child($1) ?? $0?.entry }
    guard let group, let field = place.last.flatMap(group.child), let first = texts.first,
      !first.isEmpty
    else {
      return [.put(nil, at: place)]
    }
    let custom = context.screen?.numberCustom ?? .unknown
    guard let entry = field.entry else {
      let answers = try? group.answers(typed: first, for: field, custom: custom)
      return answers?.members.map { .put($1, at: place.dropLast() + [$0]) } ?? [
        .put(.string(first), at: place)
      ]
    }
    let items =
      entry.choices.isEmpty ? first.split(whereSeparator: \.isNewline).map(\.trimmed) : texts
    return [
      .put(
        .array(items.map { (try? entry.value(typed: $0, custom: custom)) ?? .string($0) }),
        at: place)
    ]
  }

  package func apply(_ edits: [AnswerEdit], to content: ReportContent, in context: FillingContext)
    throws -> ReportContent
  {
    try edits.reduce(content) { content, edit in
      if case .put(nil, let place) = edit, content.payload.value(at: place.dropLast())?.array != nil
      {
        return content.removingEntry(at: place)
      }
      return try Rearrangement(of: content, to: edit.apply(to: content.payload, of: form)).content()
    }
  }

  /// With an obstacle too, since work that is done must never be stranded. The depot flags what the
  /// rules would have caught.
  package func finish(_ content: ReportContent, in context: FillingContext) -> FinishedContent {
    let (payload, _, leftOut) = form.applicable(content.payload)
    var finished = FinishedContent(
      content: ReportContent(payload: payload, photos: content.photos),
      faults: form.faults(in: payload, photos: content.photos))
    finished.leftOut = leftOut
    finished.flags = flags(in: content, context)
    return finished
  }

  package func flags(in content: ReportContent, _ context: FillingContext) -> [FieldFault] {
    if let lapse {
      return [
        FieldFault(
          "", tr("Its XForm could not be run, so only its schema was checked. \(lapse.message)"))
      ]
    }
    return obstacle.map { [FieldFault("", tr("The form's rules were not checked. \($0.message)"))] }
      ?? []
  }

  package func prompts(for content: ReportContent, in context: FillingContext) -> (
    prompts: any FormPrompts, problems: [Problem]
  )? {
    nil
  }

  package var phoneObstacles: [String] { [(obstacle ?? lapse)?.message ?? tr("It has no XForm.")] }

  package func forPhones(_ file: Bytes, named name: String) -> Bytes { file }

  package func answers(in submission: XMLElement) throws -> SubmittedAnswers {
    let words = [
      tr("The device could not run the XForm of \(form.name)."), (obstacle ?? lapse)?.message,
    ]
    throw SatchelError.invalid(words.compactMap { $0 }.joined(separator: " "))
  }

  package func submission(of operation: ReportOperation, as name: SubmissionName) throws -> Bytes {
    throw obstacle ?? lapse ?? SatchelError.invalid(tr("It has no XForm."))
  }

  package func outline(_ detail: FormOutline.Detail) -> FormOutline {
    guard case .worded(let language) = detail else { return FormOutline(form) }
    return FormOutline(form, language: language)
  }

  package func words(for content: ReportContent, in context: FillingContext) -> (any FormWords)? {
    nil
  }
}
