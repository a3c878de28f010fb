import SatchelCore

/// The form as the screens draw it.
extension Filling: FormPrompts {
  package var languages: [String] { form.languages }
  package var language: String? { evaluator.language }

  /// For each step, whether it has anything to show.
  package func relevantSteps() -> [Bool] {
    form.steps.map { $0.controls.contains { isShown($0, near: root) } }
  }

  package func heading(ofStep index: Int) -> StepHeading {
    let step = form.steps[index]
    let labelled = step.groups.reversed().lazy.map { group in
      let node = group.field.flatMap(self.root.node(of:)) ?? self.root
      return StepHeading(
        label: self.label(group.label, for: node), hint: self.markup(group.hint, for: node))
    }
    return labelled.first { $0.label.words != nil } ?? StepHeading(label: Prompt.Label(), hint: nil)
  }

  /// - Parameter searches: What has been typed to search a long list, by its question's name.
  package func prompts(ofStep index: Int, searches: [String: String]) -> [Prompt] {
    form.steps[index].controls.compactMap { prompt(for: $0, near: root, searches) }
  }

  /// The step that has a field, which is named as in faults.
  package func step(of name: String) -> Int? {
    let lineage = form.root.place(named: name)?.field.lineage ?? []
    return form.steps.firstIndex { step in
      step.controls.flatMap { [$0] + $0.descendants }.contains { control in
        control.kind != .group && lineage.contains { $0 === control.field }
      }
    }
  }

  /// The points that the form wants taken in the background, and does not have yet.
  package func wantedPositions() -> [[String]] {
    var places: [[String]] = []
    func add(_ actions: [Action], near node: AnswerNode) {
      for action in actions {
        guard case .locate = action.kind, let target = node.node(of: action.target),
          target.given == nil
        else { continue }
        places.append(target.place)
      }
    }
    // An amendment is made somewhere else.
    guard evaluator.context.filledAt == nil else { return [] }
    add(form.openingActions, near: root)
    root.walk { if $0.given != nil || $0.field.isRepeat { add($0.field.actions, near: $0) } }
    return places
  }

  private func isShown(_ control: Control, near context: AnswerNode) -> Bool {
    guard let field = control.field else {
      return control.children.contains { isShown($0, near: context) }
    }
    guard control.kind == .repeating else {
      guard let node = context.node(of: field), evaluator.isRelevant(node) else { return false }
      return control.kind != .group || control.children.contains { isShown($0, near: node) }
    }
    guard let parent = field.parent.flatMap(context.node(of:)) else { return false }
    if parent.nodes(of: field).contains(where: evaluator.isRelevant) { return true }
    return field.count == nil
      && (try? evaluator.newEntry(of: field, in: parent)).map(evaluator.isRelevant) == true
  }

  private func prompt(for control: Control, near context: AnswerNode, _ searches: [String: String])
    -> Prompt?
  {
    guard isShown(control, near: context) else { return nil }
    if control.kind == .repeating { return prompt(forRepeat: control, near: context, searches) }
    let node = control.field.flatMap(context.node(of:)) ?? context
    var prompt = Prompt(kind: kind(of: control), place: node.place)
    prompt.label = label(control.label, for: node)
    prompt.hint = markup(control.hint, for: node)
    prompt.guidance = markup(control.hint, form: "guidance", for: node)
    prompt.appearances = control.appearances
    guard control.kind != .group else {
      prompt.children = control.children.compactMap { self.prompt(for: $0, near: node, searches) }
      return prompt
    }
    prompt.isRequired = evaluator.holds(node.field.required, for: node) == true
    prompt.isReadOnly = isReadOnly(node)
    prompt.answer = evaluator.answer(of: node)
    prompt.answerText = prompt.answer.map(AnswerType.text) ?? ""
    if control.choices != nil {
      addOptions(to: &prompt, of: node, search: searches[node.name] ?? "")
    }
    return prompt
  }

  private func prompt(
    forRepeat control: Control, near context: AnswerNode, _ searches: [String: String]
  ) -> Prompt? {
    guard let field = control.field, let parent = field.parent.flatMap(context.node(of:)) else {
      return nil
    }
    var prompt = Prompt(
      kind: .repeating(isCounted: field.count != nil), place: parent.place + [field.name])
    // Its label may quote an entry's answers, so the list as a whole has that of an empty entry.
    prompt.label =
      (try? evaluator.newEntry(of: field, in: parent)).map { label(control.label, for: $0) }
      ?? prompt.label
    prompt.children = parent.nodes(of: field).filter(evaluator.isRelevant).map { node in
      var entry = Prompt(kind: .entry, place: node.place)
      entry.label = label(control.label, for: node)
      entry.hint = markup(control.hint, for: node)
      entry.children = control.children.compactMap { self.prompt(for: $0, near: node, searches) }
      return entry
    }
    return prompt
  }

  private func kind(of control: Control) -> Prompt.Kind {
    switch (control.kind, control.field?.type) {
    case (.group, _), (.repeating, _): .group
    case (.selectOne, _): .selectOne
    case (.selectMany, _): .selectMany
    case (.rank, _): .rank
    case (.acknowledge, _): .acknowledge
    case (.range(let start, let end, let step), _): .range(start: start, end: end, step: step)
    case (.upload(let type), _): .file(type)
    case (.input, .integer): .integer
    case (.input, .decimal): .decimal
    case (.input, .date): .date
    case (.input, .time): .time
    case (.input, .dateTime): .dateTime
    case (.input, .point): .point
    case (.input, .line): .line
    case (.input, _): control.field?.isAlwaysReadOnly == true ? .note : .text
    }
  }

  func markup(_ phrase: Phrase?, form: String = "", for node: AnswerNode) -> Markup? {
    shownWords(phrase, form: form, for: node).map(Markup.init)
  }

  func label(_ phrase: Phrase?, for node: AnswerNode) -> Prompt.Label {
    func file(_ form: String) -> String? {
      shownWords(phrase, form: form, for: node).flatMap(XFormFindings.fileName)
    }
    return Prompt.Label(
      words: markup(phrase, for: node), image: file("image"), audio: file("audio"),
      video: file("video"))
  }

  func shownWords(_ phrase: Phrase?, form: String = "", for node: AnswerNode) -> String? {
    let words = evaluator.attempt(for: node) {
      try evaluator.shownWords(phrase, form: form, Evaluator.Focus(on: node))
    }
    return words.flatMap { $0?.isEmpty == false ? $0 : nil }
  }
}
