import SatchelCore

/// Which of a question's choices are shown.
extension Filling {
  private static let mostInPlainList = 30
  private static let mostInMenu = 300
  private static let mostFound = 20

  func addOptions(to prompt: inout Prompt, of node: AnswerNode, search: String) {
    let choices = evaluator.attempt(for: node) { try evaluator.choices(of: node) } ?? []
    let isMenu =
      prompt.kind == .rank || (prompt.kind == .selectOne && prompt.appearances.contains("minimal"))
    let isSearched =
      choices.count > (isMenu ? Self.mostInMenu : Self.mostInPlainList)
      || !prompt.appearances.isDisjoint(with: ["autocomplete", "search"])
    guard isSearched else {
      prompt.options = options(choices, of: node)
      return
    }

    let name = SearchIndexes.Name(field: ObjectIdentifier(node.field), language: language)
    let found =
      evaluator.attempt(for: node) {
        try searches(for: node.field.control).filter(
          choices, in: name, by: search
        ) { choice in
          let label = try evaluator.shownWords(
            evaluator.label(of: choice, for: node), Evaluator.Focus(on: node))
          return try "\(label ?? "") \(evaluator.value(of: choice, for: node))"
        }
      } ?? []
    // Once one is chosen, the head of a long list would only be in the way.
    let isSettled =
      search.trimmed.isEmpty && prompt.kind == .selectOne && prompt.answer != nil
      && found.count > Self.mostFound
    let shown = options(found.prefix(isSettled ? 0 : Self.mostFound), of: node)
    let chosen = (prompt.answer?.array ?? prompt.answer.map { [$0] } ?? []).map(AnswerType.text)
    let hidden = chosen.filter { value in !shown.contains { $0.value == value } }.compactMap {
      value in
      evaluator.attempt(for: node) { try evaluator.choice(value, of: node) }.flatMap { $0 }
    }
    prompt.options = options(hidden, of: node) + shown
    prompt.matchCount = found.count
  }

  private func searches(for control: Control?) -> SearchIndexes {
    // The list of assignments differs from report to report, so its words are not kept.
    guard !lacksList(control) else { return SearchIndexes() }
    return (listFiles(of: control).last.map(evaluator.holder) ?? evaluator.lists).searches
  }

  private func options(_ choices: some Sequence<Evaluator.Choice>, of node: AnswerNode) -> [Prompt
    .Option]
  {
    choices.compactMap { choice in
      let parts = evaluator.attempt(for: node) {
        try (
          value: evaluator.value(of: choice, for: node),
          phrase: evaluator.label(of: choice, for: node)
        )
      }
      return parts.map { Prompt.Option(value: $0.value, label: label($0.phrase, for: node)) }
    }
  }
}
