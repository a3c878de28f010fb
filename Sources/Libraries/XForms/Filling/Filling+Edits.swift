import SatchelCore

/// What follows when a person changes answers.
extension Filling {
  /// Opens the entries that are new since `earlier`, and runs the triggers of what has changed.
  ///
  /// - Returns: The questions that have changed.
  @discardableResult
  func react(toChangesFrom earlier: JSONValue) -> [AnswerNode] {
    var changed: [AnswerNode] = []
    var newEntries: [AnswerNode] = []
    func compare(_ node: AnswerNode, with old: JSONValue?) {
      guard node.field.isGroup else {
        let before = old.map { node.field.type.shaped($0, clock) ?? $0 }
        let isUntouchedFile = node.field.type == .file && old == nil
        if evaluator.storedAnswer(of: node) != before, !isUntouchedFile { changed.append(node) }
        return
      }
      guard old != nil || !node.isUntouched else { return }
      for child in node.children {
        let value = old?[child.field.name]
        guard !child.field.isAttribute else {
          // An entry that is given anew is still the same entity.
          child.given = child.given ?? value
          continue
        }
        let entry = value?.array?.dropFirst(child.position).first.flatMap { $0.isNull ? nil : $0 }
        if child.field.isRepeat, entry == nil { newEntries.append(child) }
        compare(child, with: child.field.isRepeat ? entry : value)
      }
    }
    compare(root, with: earlier)
    newEntries.forEach(open(entry:))
    runTriggers(of: changed)
    return changed
  }

  /// What the person has just given is never overwritten, even by another answer given with it.
  func runTriggers(of changed: [AnswerNode]) {
    let spared = Set(changed.map(ObjectIdentifier.init))
    var waiting = changed[...]
    // Triggers can set each other off in a circle.
    var runsLeft = 10_000
    while let node = waiting.popFirst(), runsLeft > 0 {
      for action in node.field.actions {
        runsLeft -= 1
        if let target = run(action, near: node, sparing: spared) { waiting.append(target) }
      }
    }
  }

  /// A default that is not among its question's choices is no answer, as in ODK.
  func dropDefaultsThatAreNotOffered() {
    guard evaluator.context.filledAt == nil else { return }
    root.walk(toward: .presets) { node in
      guard !node.field.defaultText.isEmpty, node.field.control?.choices != nil,
        let answer = evaluator.storedAnswer(of: node),
        AnswerType.text(of: answer) == node.field.defaultText, !isOffered(answer, by: node)
      else { return }
      node.given = nil
      evaluator.forgetResults()
    }
  }

  /// Whether a person cannot change it.
  func isReadOnly(_ node: AnswerNode) -> Bool { evaluator.isLocked(node) }
}
