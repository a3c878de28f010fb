import SatchelCore

/// Runs a published form by its XForm.
package final class XFormLogic: FormLogic {
  package let form: Form
  let xform: XForm
  private let lists: ListFiles
  /// The keys of the columns that could fill a question in.
  private let prefillKeys: Set<String>

  /// - Parameter lists: Those of its files that are lists, by name.
  package init(_ xform: XForm, of form: Form, lists: [String: Bytes], mediaNames: Set<String> = [])
  {
    self.mediaNames = mediaNames
    self.form = form
    self.xform = xform
    self.lists = ListFiles(lists)
    let fields = xform.root.descendants.filter(\.takesPrefill)
    prefillKeys = Set(
      fields.flatMap { [$0.name.matchKey, $0.path.joined(separator: ".").matchKey] })
  }

  package let mediaNames: Set<String>

  package var obstacle: SatchelError? { nil }

  package var languages: [String] { xform.languages }

  package var readsLastReport: Bool {
    xform.instances.values.contains { if case .lastSaved = $0 { true } else { false } }
  }

  package func start(from details: JSONObject, in context: FillingContext) throws -> JSONValue {
    let filling = try load(ReportContent(payload: .emptyObject, photos: []), context)
    // A person at a screen expects a repeat to open with an entry. Answers from a file bring their own.
    try filling.open(withFirstEntries: context.screen != nil)
    var details = details
    details[AssignmentList.question] =
      context.assignment?.id.json ?? details[AssignmentList.question]
    filling.prefill(from: details)
    try filling.applyCounts()
    return filling.draft.payload
  }

  package func misfits(among details: JSONObject, in context: FillingContext) throws -> [FieldFault]
  {
    guard details.keys.contains(where: { prefillKeys.contains($0.matchKey) }) else { return [] }
    let filling = try load(ReportContent(payload: .emptyObject, photos: []), context)
    try filling.open(withFirstEntries: false)
    return filling.prefill(from: details)
  }

  package func apply(_ edits: [AnswerEdit], to content: ReportContent, in context: FillingContext)
    throws -> ReportContent
  {
    try edits.reduce(content) { content, edit in
      let filling: Filling
      if case .put(nil, let place) = edit, isEntry(place) {
        filling = try load(content.removingEntry(at: place), context)
      } else {
        let payload = try payload(content.payload, after: edit, context)
        filling = try load(ReportContent(payload: payload, photos: content.photos), context)
        matchChoices(of: edit, in: filling)
        try refuseIfReadOnly(filling.react(toChangesFrom: content.payload), in: filling, by: edit)
      }
      try filling.applyCounts()
      return filling.draft
    }
  }

  package func finish(_ content: ReportContent, in context: FillingContext) throws
    -> FinishedContent
  {
    let filling = try self.filling(content, in: context)
    filling.noteEnding()
    let problems = try problems(in: filling)
    let final = filling.final
    let blocking = problems.filter(\.blocks).map(\.fault)
    // The schema is looser than the rules, or says the same in poorer words.
    let faults = blocking.isEmpty ? form.faults(in: final.payload, photos: final.photos) : blocking
    var finished = FinishedContent(content: final, faults: Array(faults.prefix(200)))
    finished.flags = problems.filter { !$0.blocks }.map(\.fault)
    finished.leftOut = filling.leftOut()
    finished.filledAt = context.filledAt ?? context.now
    return finished
  }

  package func flags(in content: ReportContent, _ context: FillingContext) throws -> [FieldFault] {
    let filling = try load(content, context, isAuditing: true)
    try filling.applyCounts()
    return try problems(in: filling).prefix(200).map(\.fault)
  }

  package func words(for content: ReportContent, in context: FillingContext) throws -> (
    any FormWords
  )? {
    try load(content, context)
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
    guard xform.readsClock, !problems.isEmpty else { return problems }
    let evaluator = filling.evaluator
    let content = evaluator.isAuditing ? filling.given : filling.draft
    for time in times(of: content.payload, evaluator.context).dropFirst() where !problems.isEmpty {
      let other = try load(content, evaluator.context, at: time, isAuditing: evaluator.isAuditing)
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

  /// The first is the one that `today()` gives.
  private func times(of payload: JSONValue, _ context: FillingContext) -> [LocalTime] {
    func noted(_ metadata: Field.Metadata) -> String? {
      xform.root.descendants.first { $0.metadata == metadata }.flatMap {
        payload.value(at: $0.path)?.string
      }
    }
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

  private func load(
    _ content: ReportContent, _ context: FillingContext, at time: LocalTime? = nil,
    isAuditing: Bool = false
  ) throws -> Filling {
    let usual =
      context.isSigned ? times(of: content.payload, context)[0] : context.filledAt ?? context.now
    let evaluator = try Evaluator(
      xform, lists: lists, answers: content.payload, context: context, at: time ?? usual,
      isAuditing: isAuditing)
    return Filling(evaluator, schema: form.root, given: content)
  }

  private func isEntry(_ place: [String]) -> Bool {
    place.last.flatMap { Int(digits: $0.utf8) } != nil
      && xform.root.field(atPlace: place)?.isRepeat == true
  }

  /// `FIELD=VALUE` can name a question in an entry, and give a point or a time as ODK writes it.
  private func payload(_ payload: JSONValue, after edit: AnswerEdit, _ context: FillingContext)
    throws -> JSONValue
  {
    guard case .set(let name, let text) = edit,
      let (field, place) = xform.root.place(named: name.visible), !field.isGroup,
      form.root.field(at: name) == nil
        || [.point, .line, .date, .time, .dateTime].contains(field.type)
          && !"[{".contains(text.trimmed.first ?? " ")
    else { return try edit.apply(to: payload, of: form) }
    var payload = payload
    for length in place.indices where isEntry(Array(place[...length])) {
      let count = payload.value(at: Array(place[..<length]))?.array?.count ?? 0
      guard let position = Int(digits: place[length].utf8), position <= count else {
        throw SatchelError.invalid(
          tr("\(name) is in an entry that is not there."),
          hint: tr("Entries count from 0, and the next is \(count)."))
      }
      if count == 0 { payload = payload.putting([], at: place[..<length]) }
      if position == count { payload = payload.putting(.emptyObject, at: place[...length]) }
    }
    guard place.count >= field.path.count + field.lineage.count(where: \.isRepeat) else {
      throw SatchelError.invalid(
        tr("\(name) is in a repeat, and does not say in which entry."),
        hint: tr("Put the entry's number after the repeat's name, counting from 0."))
    }
    guard !text.visible.isEmpty else { return payload.putting(nil, at: place[...]) }
    if let key = place.last, key != field.name {
      return AnswerType.partOfPoint(typed: text, for: key).members.reduce(payload) {
        $0.putting($1.value, at: place.dropLast() + [$1.key])
      }
    }
    let value = field.type.answer(typed: text, LocalClock(at: context.now))
    return payload.putting(value ?? .string(text), at: place[...])
  }

  /// Which choices are offered can depend on other answers, so only a filling can match them.
  private func matchChoices(of edit: AnswerEdit, in filling: Filling) {
    guard case .set(let name, let text) = edit, !text.visible.isEmpty,
      let place = xform.root.place(named: name.visible)?.keys,
      let node = filling.root.node(at: place[...]),
      let answer = filling.choices(typed: text, for: node)
    else { return }
    node.given = answer
    filling.evaluator.forgetResults()
  }

  /// Whole answers, as from a file, may repeat what the form has worked out. One named by itself
  /// must be a person's to give.
  private func refuseIfReadOnly(_ changed: [AnswerNode], in filling: Filling, by edit: AnswerEdit)
    throws
  {
    let isNamed = if case .set = edit { true } else { false }
    let locked = changed.filter { node in
      // ODK takes an answer to a question that also has a calculation, and then calculates again.
      let isAsked = node.field.control != nil && node.field.readOnly == nil
      let isForms = node.field.calculation != nil ? !isNamed || isAsked : node.field.isComputed
      // Answers given together can include the one that locks the others.
      let isLocked =
        node.field.calculation != nil || node.field.isAlwaysReadOnly || changed.count == 1
      return !isForms && isLocked && (node.given != nil || changed.count == 1)
        && filling.isReadOnly(node)
        && node.given.map(AnswerType.text) != node.field.defaultText
    }
    guard !locked.isEmpty else { return }
    throw SatchelError(
      .reportRejected,
      tr("The form \(form.name) does not let these answers be changed. Nothing was saved."),
      hint: tr("Leave them out."), faults: locked.map { FieldFault($0.name, tr("is read-only")) })
  }
}
