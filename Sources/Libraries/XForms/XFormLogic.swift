import SatchelCore

/// Runs a published form by its XForm.
package final class XFormLogic: FormLogic {
  package let form: Form
  let xform: XForm
  let lists: ListFiles
  /// The keys of the columns that could fill a question in, with its type.
  private let prefillKeys: [String: AnswerType]

  /// - Parameter lists: Those of its files that are lists, by name.
  package init(_ xform: XForm, of form: Form, lists: [String: Bytes], mediaNames: Set<String> = [])
  {
    self.mediaNames = mediaNames
    self.form = form
    self.xform = xform
    self.lists = ListFiles(lists, named: xform.fileNames)
    // As measured on published forms, and on lists with one index.
    bytesInMemory = 4 * xform.byteCount + lists.values.reduce(0) { $0 + 8 * $1.count }
    photoEdge = xform.root.descendants.compactMap(\.maxPixels).max()
    let fields = xform.root.descendants.filter(\.takesPrefill)
    let keys = fields.flatMap {
      [($0.name.matchKey, $0.type), ($0.path.joined(separator: ".").matchKey, $0.type)]
    }
    prefillKeys = Dictionary(keys) { first, _ in first }
  }

  package let mediaNames: Set<String>

  package var obstacle: SatchelError? { nil }

  package var languages: [String] { xform.languages }

  package var readsLastReport: Bool { xform.readsLastReport }
  package var entityLists: [EntityList] { xform.entityLists }

  package let photoEdge: Int?

  package let bytesInMemory: Int

  package var assignmentQuestion: [String]? {
    xform.root.descendants.last {
      $0.name.folded == AssignmentList.question && !$0.isInRepeat && !$0.isGroup
    }?.path
  }

  package func start(from details: JSONObject, in context: FillingContext) throws -> JSONValue {
    let filling = try load(ReportContent(payload: .emptyObject, photos: []), context)
    filling.evaluator.previous = EarlierAnswers { [] }
    // A person at a screen expects a repeat to open with an entry. Answers from a file bring their own.
    try filling.open(withFirstEntries: context.screen != nil)
    var details = details
    details[AssignmentList.question] =
      context.assignment?.id.json ?? details[AssignmentList.question]
    // The plan names a row, and the question that chooses one may be called anything.
    if let question = xform.entities.compactMap(\.question).first(where: \.takesPrefill) {
      details[question.name] = details[question.name] ?? details[EntityList.planColumn]
    }
    filling.prefill(from: details)
    try filling.applyCounts()
    return filling.draft.payload
  }

  package func misfits(among details: JSONObject, in context: FillingContext) throws -> [FieldFault]
  {
    guard details.keys.contains(where: { prefillKeys[$0.matchKey] != nil }) else { return [] }
    let filling = try load(ReportContent(payload: .emptyObject, photos: []), context)
    try filling.open(withFirstEntries: false)
    return filling.prefill(from: details)
  }

  package func takesNumber(from column: String) -> Bool {
    [.integer, .decimal].contains(prefillKeys[column.matchKey])
  }

  package func finish(_ content: ReportContent, in context: FillingContext) throws
    -> FinishedContent
  {
    let filling = try self.filling(content, in: context)
    filling.noteEnding()
    filling.nameNewEntities()
    let problems = try problems(in: filling)
    let final = filling.final
    let blocking = problems.filter(\.blocks).map(\.fault)
    // The schema is looser than the rules, or says the same in poorer words.
    let faults = blocking.isEmpty ? form.faults(in: final.payload, photos: final.photos) : blocking
    var finished = FinishedContent(content: final, faults: Array(faults.prefix(200)))
    finished.flags = problems.filter { !$0.blocks }.map(\.fault)
    finished.leftOut = filling.leftOut()
    finished.entities = filling.entities().changes
    finished.stale = filling.evaluator.stale.sorted()
    finished.filledAt = context.filledAt ?? context.now
    return finished
  }

  package func flags(in content: ReportContent, _ context: FillingContext) throws -> [FieldFault] {
    let filling = try load(content, context, for: .auditing)
    try filling.applyCounts()
    return try problems(in: filling).prefix(200).map(\.fault)
  }

  package func words(for content: ReportContent, in context: FillingContext) throws -> (
    any FormWords
  )? {
    // The words of a signed report quote its answers as they were signed.
    try load(content, context, for: context.isSigned ? .recalling : .filling)
  }

  package func prompts(for content: ReportContent, in context: FillingContext) throws -> (
    prompts: any FormPrompts, problems: [Problem]
  )? {
    let filling = try filling(content, in: context)
    return (filling, try problems(in: filling))
  }

  /// A draft, ready to be drawn.
  func filling(_ content: ReportContent, in context: FillingContext) throws -> Filling {
    let filling = try load(content, context)
    try filling.applyCounts()
    filling.dropDefaultsThatAreNotOffered()
    return filling
  }

  /// A report can be filled in over several days, and corrected weeks later. So something is a
  /// problem only if it is one at each of the times at which somebody may have worked on it.
  private func problems(in filling: Filling) throws -> [Problem] {
    var problems = filling.problems()
    guard !problems.isEmpty else { return problems }
    let evaluator = filling.evaluator
    let content = evaluator.isAuditing ? filling.given : filling.draft
    for time in otherTimes(for: content.payload, evaluator) where !problems.isEmpty {
      let other = try load(content, evaluator.context, at: time, for: evaluator.purpose)
      try other.applyCounts()
      let also = other.problems()
      let timeless = Set(also.map { [$0.field, "\($0.kind)"] })
      // A draft's relevance is that of the day on which it will be signed.
      problems = problems.filter {
        timeless.contains([$0.field, "\($0.kind)"])
          || (!evaluator.isAuditing && $0.kind != .constraint)
      }
    }
    return problems
  }

  /// A signed report tells its zone's offset on one day, and summer time can have made it another on others.
  private func otherTimes(for payload: JSONValue, _ evaluator: Evaluator) -> [LocalTime] {
    let times = times(of: payload, evaluator.context)
    let shifts = evaluator.isAuditing && xform.asksForTimes ? [60, -60] : []
    return (xform.readsClock ? times.dropFirst() : [])
      + shifts.map { LocalTime(times[0].instant, offsetMinutes: times[0].offsetMinutes + $0) }
  }

  private func noted(_ metadata: Field.Metadata, in payload: JSONValue) -> String? {
    xform.metadataPaths[metadata].flatMap { payload.value(at: $0)?.string }
  }

  /// The first is the one that `today()` gives.
  private func times(of payload: JSONValue, _ context: FillingContext) -> [LocalTime] {
    func noted(_ metadata: Field.Metadata) -> String? { self.noted(metadata, in: payload) }
    let (start, end) = (noted(.start).flatMap(LocalTime.init), noted(.end).flatMap(LocalTime.init))
    let noon = noted(.today).flatMap { LocalTime("\($0)T12:00:00Z") }
    let signed = [context.now]
    let noted = [end, start, noon].compactMap { $0 }
    // A report that does not say when it was filled in may have been signed much later.
    let all =
      context.filledAt.map { [$0] + signed + noted }
      ?? (context.isSigned ? noted + signed : signed + noted)
    var seen = Set<LocalTime>()
    return all.filter { seen.insert($0).inserted }
  }

  func load(
    _ content: ReportContent, _ context: FillingContext, at time: LocalTime? = nil,
    for purpose: Evaluator.Purpose = .filling
  ) throws -> Filling {
    let usual =
      context.isSigned ? times(of: content.payload, context)[0] : context.filledAt ?? context.now
    func evaluator(of answers: JSONValue, for purpose: Evaluator.Purpose) throws -> Evaluator {
      try Evaluator(
        xform, lists: lists, answers: answers, context: context, at: time ?? usual, for: purpose)
    }
    let main = try evaluator(of: content.payload, for: purpose)
    main.isTimeUnknown =
      context.isFromPhone
      && [.start, .end, .today].allSatisfy { noted($0, in: content.payload) == nil }
    if purpose == .filling, !context.signedAnswers.isEmpty {
      main.signed = EarlierAnswers {
        try context.signedAnswers.map { try evaluator(of: $0, for: .recalling) }
      }
    }
    return Filling(main, schema: form.root, given: content)
  }
}
