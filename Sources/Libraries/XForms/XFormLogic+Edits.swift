import SatchelCore

/// Changing a draft's answers. One that a person gives is kept or refused, and never replaced.
extension XFormLogic {
  package func apply(_ edits: [AnswerEdit], to content: ReportContent, in context: FillingContext)
    throws -> ReportContent
  {
    var typed = Set<[String]>()
    return try edits.reduce(content) { try apply($1, to: $0, typed: &typed, context) }
  }

  /// - Parameter typed: The places of the answers that were given with it. It adds its own.
  private func apply(
    _ edit: AnswerEdit, to content: ReportContent, typed: inout Set<[String]>,
    _ context: FillingContext
  ) throws -> ReportContent {
    let previous = EarlierAnswers { [try self.load(content, context).evaluator] }
    if case .put(nil, let place) = edit, isEntry(place) {
      let filling = try load(content.removingEntry(at: place), context)
      filling.evaluator.previous = previous
      try filling.applyCounts()
      return filling.draft
    }
    let moves = try Rearrangement(of: content, to: payload(content.payload, after: edit, context))
    let filling = try load(moves.content(), context)
    matchChoices(of: edit, in: filling)
    let changed = filling.react(toChangesFrom: moves.earlier)
    try refuseIfReadOnly(changed, in: filling)
    // Only a calculation or a file can take the place of what a person gives.
    let places = places(namedBy: edit)
    let named = places.filter { xform.root.field(atPlace: $0)?.canBeReplaced == true }
    typed.formUnion(changed.filter(\.field.canBeReplaced).map(\.place) + named)
    for place in typed { filling.root.node(at: place[...])?.isTyped = true }
    filling.evaluator.previous = previous
    filling.evaluator.forgetResults()
    try filling.applyCounts()
    try refuseIfReplaced(named, in: filling, after: moves.earlier, isAlone: places.count == 1)
    return filling.draft
  }

  private func places(namedBy edit: AnswerEdit) -> [[String]] {
    switch edit {
    case .set(let name, _): xform.root.place(named: name.visible).map { [$0.keys] } ?? []
    case .put(let value, let place): [place] + (value?.answers(at: place).map(\.0) ?? [])
    case .patch(let patch): patch.answers().map(\.0)
    }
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
    let value = field.type.answer(typed: text, LocalClock(context))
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

  /// Answers that are given together may include the one that locks the others.
  private func refuseIfReadOnly(_ changed: [AnswerNode], in filling: Filling) throws {
    let isAlone = changed.count == 1
    let locked = changed.filter { node in
      let field = node.field
      return !field.isComputed && (isAlone || (field.isAlwaysReadOnly && node.given != nil))
        && filling.isReadOnly(node) && node.given.map(AnswerType.text) != field.defaultText
    }
    try refuse(locked.map { FieldFault($0.name, tr("is read-only")) })
  }

  /// Whole answers, as from a file, may repeat what the form had worked out, or what it works out now.
  private func refuseIfReplaced(
    _ places: [[String]], in filling: Filling, after earlier: JSONValue, isAlone: Bool
  ) throws {
    let faults = places.compactMap { place -> FieldFault? in
      guard let node = filling.root.node(at: place[...]), !node.field.isGroup,
        case let given = filling.given.payload.value(at: place), given != earlier.value(at: place)
      else { return nil }
      if node.field.type == .file {
        return given == node.given
          ? nil : FieldFault(node.name, tr("is the name of its attached file"))
      }
      guard node.field.calculation != nil, filling.evaluator.isRelevant(node),
        case let answer = filling.evaluator.answer(of: node), !filling.isSame(given, answer),
        // Nobody could know beforehand what chance or the clock would give, so a file need not.
        !node.field.isUnrepeatable || isAlone
      else { return nil }
      let result = answer.map { AnswerType.text(of: $0).abridged(to: 100) } ?? tr("empty")
      return FieldFault(node.name, tr("is read-only, and is \(result) by its calculation"))
    }
    try refuse(faults)
  }

  private func refuse(_ faults: [FieldFault]) throws {
    guard !faults.isEmpty else { return }
    throw SatchelError(
      .reportRejected,
      tr("The form \(form.name) does not let these answers be changed. Nothing was saved."),
      hint: tr("Leave them out."), faults: Array(faults.prefix(200)))
  }
}

extension Field {
  fileprivate var canBeReplaced: Bool { calculation != nil || type == .file }
}
