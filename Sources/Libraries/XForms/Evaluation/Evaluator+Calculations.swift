import SatchelCore

/// When a calculation is run, and when what is stored stands. An answer changes only when a person
/// changes it, or changes what it is calculated from.
extension Evaluator {
  func result(of calculation: XPath, for node: AnswerNode) throws -> Value {
    let field = node.field
    node.isWorkedOut = false
    guard !standsAsStored(calculation, of: node) else { return storedValue(of: node) }
    guard signed != nil || (previous != nil && isOpenToTyping(node)) else {
      return try freshResult(of: calculation, for: node)
    }
    let (result, reads) = try traced { try calculate(calculation, for: node, in: signedLanguage) }
    if isOpenToTyping(node), isUnaffectedByLastEdit(node, reads) { return storedValue(of: node) }
    if let original = signedNode(for: node, reads) {
      node.given = original.given
      return storedValue(of: node)
    }
    guard !isBeyondRecall(calculation) else {
      stale.insert(node.name)
      return storedValue(of: node)
    }
    // What is kept for good is drawn anew, and not from the report's ID.
    let value =
      try field.keepsResult ? calculate(calculation, for: node, isStored: true) : result.get()
    node.isWorkedOut = true
    return value
  }

  /// Whether a person can put an answer in place of its calculation's, as on a phone.
  func isOpenToTyping(_ node: AnswerNode) -> Bool {
    node.field.control != nil && !node.field.isAlwaysReadOnly && !isLocked(node)
  }

  func isLocked(_ node: AnswerNode) -> Bool {
    node.parent.map(isLocked) == true || holds(node.field.readOnly, for: node) == true
  }

  private func standsAsStored(_ calculation: XPath, of node: AnswerNode) -> Bool {
    let field = node.field
    switch purpose {
    case .recalling: return true
    case .auditing: return field.isUnrepeatable || isUncertain(calculation) || isOpenToTyping(node)
    case .filling:
      if field.keepsResult, node.given != nil { return true }
      // Only an edit can change such an answer. One that is kept for good waits for the end of a word.
      if !field.keepsResult, previous == nil || node.isTyped, isOpenToTyping(node) { return true }
      // A report that has moved to another version does not draw lots again, nor move its visit.
      guard context.filledAt != nil, signed == nil else { return false }
      return isBeyondRecall(calculation)
        || (node.given != nil && calculation.calls(.random, .uuid, .now))
    }
  }

  private func isUnaffectedByLastEdit(_ node: AnswerNode, _ reads: EarlierAnswers.Reads) -> Bool {
    let before = previous?.nodes(whose: .calculation, of: node.field, read: reads) ?? []
    return !node.field.keepsResult
      && before.contains { $0.given == node.given && (node.given != nil || $0.place == node.place) }
  }

  /// The signed answer that was worked out from the same answers, if there is one.
  private func signedNode(for node: AnswerNode, _ reads: EarlierAnswers.Reads) -> AnswerNode? {
    let alike = signed?.nodes(whose: .calculation, of: node.field, read: reads) ?? []
    let own = alike.first { $0.given == node.given }
    // A new entry must not take the lot that another has drawn, nor what was typed into it.
    let isPersonal = node.field.isUnrepeatable || node.field.control != nil
    return own ?? (node.field.isInRepeat && isPersonal ? nil : alike.first)
  }

  private func freshResult(of calculation: XPath, for node: AnswerNode) throws -> Value {
    // It may quote the form's words, in whichever language it was filled in.
    if context.screen == nil, calculation.quotesWords,
      try form.languages.contains(where: { try isStored(calculation, for: node, in: $0) })
    {
      return storedValue(of: node)
    }
    let result = try calculate(calculation, for: node, isStored: node.field.keepsResult)
    node.isWorkedOut = true
    return result
  }

  private func isStored(_ calculation: XPath, for node: AnswerNode, in language: String) throws
    -> Bool
  {
    try node.given != nil
      && node.field.type.answer(for: calculate(calculation, for: node, in: language), clock)
        == node.given
  }

  private func calculate(
    _ calculation: XPath, for node: AnswerNode, in language: String? = nil, isStored: Bool = false
  ) throws -> Value {
    let usual = self.language
    defer { if language != nil { self.language = usual } }
    if let language { self.language = language }
    let result = try operand(calculation, Focus(on: node, isStored: isStored))
    return node.field.type.holding(try single(result), clock)
  }

  /// The language in which most of the stored calculations that quote the form's words came out.
  func languageOfFilling() -> String? {
    guard form.languages.count > 1 else { return nil }
    var votes: [String: Int] = [:]
    root.walk { node in
      guard let calculation = node.field.calculation, calculation.quotesWords else { return }
      for language in form.languages
      where attempt(for: node, { try isStored(calculation, for: node, in: language) }) == true {
        votes[language, default: 0] += 1
      }
    }
    return form.languages.max { votes[$0, default: 0] < votes[$1, default: 0] }
  }
}
