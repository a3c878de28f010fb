import SatchelCore

/// Answers that come as text, from a flag or from a cell of the plan.
extension Filling {
  /// Answers from an assignment's columns, for the questions of the same names.
  ///
  /// - Returns: Those that do not fit, and are left for the inspector.
  @discardableResult
  func prefill(from details: JSONObject) -> [FieldFault] {
    guard !details.members.isEmpty else { return [] }
    let columns = Dictionary(details.members.map { ($0.key.matchKey, $0) }) { first, _ in first }
    var filled: [AnswerNode] = []
    var misfits: [FieldFault] = []
    root.walk { node in
      let field = node.field
      guard field.takesPrefill,
        let cell = columns[field.name.matchKey] ?? columns[node.name.matchKey],
        let text = cell.value.string?.trimmed, !text.isEmpty
      else { return }
      func leaveOut(_ reason: String) {
        misfits.append(
          FieldFault(
            cell.key,
            tr("\(node.name) \(reason), so \"\(text.abridged(to: 100))\" will not be filled in.")))
      }
      guard let answer = choices(typed: text, for: node) ?? field.type.answer(typed: text, clock)
      else {
        return leaveOut(field.type.demand + text.doubt)
      }
      let before = node.given
      node.given = answer
      evaluator.forgetResults()
      guard !isOffered(answer, by: node) else { return filled.append(node) }
      node.given = before
      leaveOut(tr("does not offer it"))
    }
    evaluator.forgetResults()
    runTriggers(of: filled)
    return misfits
  }

  /// The choices that a text names, by their names or their labels. Nil unless all are offered.
  func choices(typed text: String, for node: AnswerNode) -> JSONValue? {
    guard node.field.control?.choices != nil else { return nil }
    // A label can have spaces and commas in it, so the whole is tried first.
    let several =
      node.field.type == .choices
      ? [text.listedItems, text.listedItems.flatMap(\.withPlainDigits.words)] : []
    for items in [[text]] + several {
      let found = items.compactMap { choice(typed: $0, for: node) }
      if found.count == items.count {
        return node.field.type.shaped(found.joined(separator: " "), clock)
      }
    }
    return nil
  }

  private func choice(typed text: String, for node: AnswerNode) -> String? {
    let found = evaluator.attempt(for: node) { () -> String? in
      if try evaluator.choice(text, of: node) != nil { return text }
      let offered = try evaluator.choices(of: node)
      let choice =
        try offered.named(text) { try evaluator.value(of: $0, for: node) }
        ?? offered.named(text) {
          try markup(evaluator.label(of: $0, for: node), for: node)?.plainText ?? ""
        }
      return try choice.map { try evaluator.value(of: $0, for: node) }
    }
    return found.flatMap { $0 }
  }
}

extension Field {
  var takesPrefill: Bool {
    !isGroup && !isInRepeat && calculation == nil && metadata == nil && type != .file
  }
}
