import SatchelCore

extension Filling {
  /// In the form's order.
  func problems() -> [Problem] {
    var problems: [Problem] = []
    var files = Set<String?>()
    var overfull = overfull
    func canHaveProblems(_ node: AnswerNode) -> Bool {
      !node.isUntouched || evaluator.isRelevant(node)
    }
    root.walk(into: canHaveProblems) { node in
      if !node.strays.isEmpty { problems += secondCopies(in: node) }
      if node.position > 0, node.position == Limit.repeatEntries.maximum {
        overfull.append(node.place.dropLast().joined(separator: "."))
      }
      guard !node.field.isGroup, !node.field.isAttribute else { return }
      if node.field.type == .file, !photos.isEmpty { files.insert(node.name) }
      if let problem = problem(in: node) { problems.append(problem) }
    }
    let tooMany = tr("cannot have more than \(Limit.repeatEntries.maximum.grouped) entries")
    problems += overfull.map { Problem(kind: .constraint, field: $0, reason: tooMany) }
    for photo in photos {
      guard let field = photo.field, !files.contains(field), schema.field(at: field) == nil,
        root.node(at: field.split(separator: ".").map(String.init)[...]) == nil
      else { continue }
      problems.append(
        Problem(kind: .misfit, field: field, reason: tr("has a photo, but there is no such entry")))
    }
    if !form.entities.isEmpty { problems += entities().problems }
    problems += evaluator.failures.map {
      Problem(kind: .ruleFailed, field: $0.field, reason: $0.reason)
    }
    return problems
  }

  /// Of a question or group that a submission has more than once, though it is no repeat.
  private func secondCopies(in node: AnswerNode) -> [Problem] {
    node.strays.filter {
      $0.key.hasSuffix("]") && node.field[String($0.key.prefix { $0 != "[" })] != nil
    }.map {
      Problem(
        kind: .notRelevant, field: (node.place + [$0.key]).joined(separator: "."),
        reason: tr("is a further copy of something that the form has only once"))
    }
  }

  private func problem(in node: AnswerNode) -> Problem? {
    let field = node.field
    func problem(_ kind: Problem.Kind, _ reason: String, or message: Phrase? = nil) -> Problem {
      let words = markup(message, for: node)?.plainText ?? ""
      return Problem(
        kind: kind, field: node.name, reason: words.isEmpty ? reason : words,
        isInAuthorsWords: !words.isEmpty)
    }
    guard evaluator.isRelevant(node) else {
      guard evaluator.isAuditing, node.given != nil else { return nil }
      return problem(.notRelevant, tr("has an answer, but should not have been asked"))
    }
    let answer = evaluator.answer(of: node)
    if evaluator.isAuditing, isMiscalculated(node, expected: answer) {
      let right = answer.map { AnswerType.text(of: $0).abridged(to: 100) } ?? tr("empty")
      return problem(.miscalculated, tr("should be \(right) by its calculation"))
    }
    // ODK holds only what it asks to these rules.
    guard let control = field.control, !control.holdsQuestions else { return nil }
    guard let answer, answer.array?.isEmpty != true else {
      guard evaluator.holds(field.required, for: node) == true else { return nil }
      let isUnobtainable = field.type == .file || lacksList(control)
      return problem(
        isUnobtainable ? .unobtainable : .unanswered, tr("is required"), or: field.requiredMessage)
    }
    if !node.isWorkedOut, field.calculation == nil || !isReadOnly(node),
      field.type.shaped(answer, clock) == nil
    {
      let mayBeDoubtful = [.integer, .decimal, .date].contains(field.type)
      return problem(.misfit, field.type.demand + (mayBeDoubtful ? answer.string?.doubt ?? "" : ""))
    }
    if !isOffered(answer, by: node) {
      return problem(.notOffered, tr("is not among the choices that are offered"))
    }
    guard evaluator.holds(field.constraint, for: node) == false else { return nil }
    return problem(
      .constraint, tr("is not allowed by the form's rule"), or: field.constraintMessage)
  }

  func isOffered(_ answer: JSONValue, by node: AnswerNode) -> Bool {
    guard let control = node.field.control else { return true }
    if case .range(let start, let end, _) = control.kind, let number = answer.number?.double {
      return (min(start, end)...max(start, end)).contains(number)
    }
    if control.offeredValues == nil, case .itemset(let set) = control.choices,
      evaluator.isUnknowable(set.nodes) || evaluator.dependsOnLanguage(set.nodes)
    {
      return true
    }
    guard control.choices != nil, node.field.calculation == nil else { return true }
    func isAmongChoices(_ item: JSONValue) -> Bool {
      if let offered = control.offeredValues { return offered[AnswerType.text(of: item)] != nil }
      return evaluator.attempt(for: node) {
        try evaluator.choice(AnswerType.text(of: item), of: node) != nil
      } ?? true
    }
    let areAllOffered = answer.array?.allSatisfy(isAmongChoices) ?? isAmongChoices(answer)
    return areAllOffered || lacksList(control)
  }

  /// Whether its choices are in a file that the form was published without.
  func lacksList(_ control: Control?) -> Bool {
    listFiles(of: control).contains { !evaluator.holder(ofList: $0).has($0) }
  }

  /// The files that its choices come from.
  func listFiles(of control: Control?) -> [String] {
    switch control?.choices {
    case .itemset(let set):
      var files: [String] = []
      set.nodes.forEachPart { part in
        if part.path != nil, let file = form.file(readBy: part) { files.append(file) }
      }
      return files
    case .search(let arguments, _):
      return arguments[0].literal.map { [XFormFindings.tableFile($0)] } ?? []
    default: return []
    }
  }

  private func isMiscalculated(_ node: AnswerNode, expected: JSONValue?) -> Bool {
    let field = node.field
    guard field.calculation != nil, node.isWorkedOut else { return false }
    // A device that knows only the schema stores no name for the report.
    if node.given == nil, field.path.first == "meta" { return false }
    return !isSame(evaluator.storedAnswer(of: node), expected)
  }

  /// Whether two answers are one number or one time, however each is written.
  func isSame(_ one: JSONValue?, _ other: JSONValue?) -> Bool {
    if one == other { return true }
    let texts = [one, other].map { $0.map(AnswerType.text)?.trimmed ?? "" }
    if texts[0] == texts[1] { return true }
    if let one = Double(texts[0]), let other = Double(texts[1]) {
      return (one - other).magnitude <= 1e-9 * max(1, other.magnitude)
    }
    let dates = texts.map(clock.date)
    return dates[0] != nil && dates[0] == dates[1]
  }

  /// The answers and photos that a person gave, and that no longer apply.
  func leftOut() -> [String] {
    var names: [String] = []
    func isTouched(_ node: AnswerNode) -> Bool { !node.isUntouched }
    root.walk(into: isTouched) { node in
      if !node.field.isGroup, !evaluator.isRelevant(node), node.mayHaveOwnAnswers {
        names.append(node.name)
      }
    }
    return names
  }
}
