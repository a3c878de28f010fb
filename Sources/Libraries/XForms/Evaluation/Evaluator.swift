import SatchelCore

/// Works out one report's values and relevance, each when it is first asked for.
///
/// No rule can hang it or crash it. One that fails, or runs out of steps, is noted in `failures`,
/// and what is stored stands in for its result.
final class Evaluator {
  /// Where an expression is evaluated.
  struct Focus {
    var node: Node
    /// The node whose rule it is.
    let origin: AnswerNode
    /// Of `node` among those that a predicate tries, from 1.
    var position: Int?
    /// Whether the result will be stored, so that chance can be drawn anew for it.
    var isStored = false

    init(on origin: AnswerNode, isStored: Bool = false) {
      node = .answer(origin)
      self.origin = origin
      self.isStored = isStored
    }
  }

  /// A chain of calculations has grown too deep for the stack. Its far end must be done first.
  private struct TooDeep: Error, @unchecked Sendable {
    let work: () throws -> Void
  }

  private static let mostDepth = 200

  let form: XForm
  let lists: ListFiles
  let context: FillingContext
  let clock: LocalClock
  let document: AnswerNode
  /// Whether it looks at a finished report, whose chance and times cannot be had again.
  let isAuditing: Bool
  var language: String?
  var patternSteps = Limit.patternSteps.maximum
  var quotingDepth = 0
  private(set) var failures: [FieldFault] = []
  private var nodeCount = 0
  private var steps = 0
  private var depth = 0
  private var round = 1
  private var lastSaved: AnswerNode?
  private var assignments: DataTree?

  init(
    _ form: XForm, lists: ListFiles, answers: JSONValue, context: FillingContext,
    at time: LocalTime,
    isAuditing: Bool
  ) throws {
    self.form = form
    self.lists = lists
    self.context = context
    self.isAuditing = isAuditing
    clock = LocalClock(at: time)
    language = context.language(among: form.languages) ?? form.languages.first
    document = try AnswerNode(
      form.document, in: nil, holding: [form.root.name: answers], count: &nodeCount)
  }

  var root: AnswerNode { document.children[0][0] }

  /// Call it after any answer has changed.
  func forgetResults() { round += 1 }

  /// An entry that is not yet among its parent's children.
  func newEntry(of field: Field, in parent: AnswerNode) throws -> AnswerNode {
    let position = parent.children[field.index].count
    return try AnswerNode(field, in: parent, position: position, holding: nil, count: &nodeCount)
  }

  func lastSavedDocument() throws -> AnswerNode {
    if let lastSaved { return lastSaved }
    var count = 0
    let document = try AnswerNode(
      form.document, in: nil, holding: [form.root.name: context.lastAnswers ?? .null],
      isSnapshot: true, count: &count)
    lastSaved = document
    return document
  }

  func spend(_ count: Int) throws {
    steps += count
    try Limit.formSteps.check(steps)
  }

  func nested<Result>(_ body: () throws -> Result) throws -> Result {
    try spend(1)
    depth += 1
    defer { depth -= 1 }
    return try body()
  }

  // For callers outside an expression.

  /// Runs `body` for a rule of `node`. Nil if it fails.
  func attempt<Result>(for node: AnswerNode, _ body: () throws -> Result) -> Result? {
    var postponed: [() throws -> Void] = []
    while true {
      do {
        guard let work = postponed.last else { return try body() }
        try work()
        postponed.removeLast()
      } catch let deep as TooDeep {
        postponed.append(deep.work)
      } catch {
        note(error, in: node)
        return nil
      }
    }
  }

  /// Nil if there is no such rule, or if it fails.
  func holds(_ rule: XPath?, for node: AnswerNode) -> Bool? {
    guard let rule, !isUnknowable(rule) else { return nil }
    return attempt(for: node) { try boolean(evaluate(rule, Focus(on: node))) }
  }

  /// Whether a finished report's rule read something that is no longer to be had: the day on a
  /// phone, or the assignments that a device had then.
  func isUnknowable(_ rule: XPath) -> Bool {
    guard isAuditing || context.filledAt != nil else { return false }
    return (context.isTimeUnknown && rule.calls(.today, .now))
      || (form.namesAssignments && form.readsAssignments(rule))
  }

  /// A list, by the name of its file.
  func list(_ name: String) throws -> DataTree {
    guard name == AssignmentList.fileName, let assignment = context.assignment else {
      return try lists.tree(name)
    }
    let tree =
      try assignments ?? DataTree.reading(AssignmentList.csv(of: [assignment]), named: name)
    assignments = tree
    return tree
  }

  func isRelevant(_ node: AnswerNode) -> Bool {
    attempt(for: node) { try relevance(of: node) } ?? true
  }

  /// What a relevant node holds, as it would be stored.
  func answer(of node: AnswerNode) -> JSONValue? {
    guard node.field.calculation != nil else { return storedAnswer(of: node) }
    let value = attempt(for: node) { try self.value(of: node) } ?? storedValue(of: node)
    return node.field.type.answer(for: value, clock)
  }

  func storedAnswer(of node: AnswerNode) -> JSONValue? {
    node.given.map { node.field.type.shaped($0, clock) ?? $0 }
  }

  // For expressions.

  func relevance(of node: AnswerNode) throws -> Bool {
    guard let parent = node.parent, !node.isSnapshot else { return true }
    return try remembered(\.relevance, of: node, otherwise: true) { [self] in
      guard try relevance(of: parent), !node.isSurplus else { return false }
      guard let rule = node.field.relevant else { return true }
      if isUnknowable(rule) || (isAuditing && rule.calls(.random, .uuid, .now)) {
        return node.contains { $0.given != nil }
      }
      return try boolean(evaluate(rule, Focus(on: node)))
    }
  }

  func value(of node: AnswerNode) throws -> Value {
    guard let calculation = node.field.calculation, !node.isSnapshot else {
      return storedValue(of: node)
    }
    return try remembered(\.value, of: node, otherwise: storedValue(of: node)) { [self] in
      try result(of: calculation, for: node)
    }
  }

  private func result(of calculation: XPath, for node: AnswerNode) throws -> Value {
    let field = node.field
    if isUnknowable(calculation) || (isAuditing && field.isUnrepeatable) {
      return storedValue(of: node)
    }
    // An amendment does not draw lots again, nor move the time of the visit.
    let isPast = context.filledAt != nil && calculation.calls(.random, .uuid, .now)
    if node.given != nil, field.keepsResult || isPast { return storedValue(of: node) }
    func calculate() throws -> Value {
      let result = try evaluate(calculation, Focus(on: node, isStored: field.keepsResult))
      return field.type.holding(try single(result), clock)
    }
    guard context.screen == nil, let given = node.given, calculation.calls(.choiceName, .itext)
    else { return try calculate() }
    // It quotes the form's words, in whichever language it was filled in.
    let usual = language
    defer { language = usual }
    for other in form.languages {
      language = other
      if try field.type.answer(for: calculate(), clock) == given { return storedValue(of: node) }
    }
    language = usual
    return try calculate()
  }

  func storedValue(of node: AnswerNode) -> Value {
    let field = node.field
    guard let answer = storedAnswer(of: node) else {
      return field.metadata == .uid ? .text("uuid:\(context.reportID)") : .empty
    }
    // A time that was put into a node with no type is still a time.
    if field.type == .text, field.isComputed, let time = answer.string.flatMap(Timestamp.init) {
      return .date(time.millisecondsSince1970)
    }
    return field.type.value(of: answer, clock)
  }

  /// - Parameter stored: The result for a rule that reads its own node, or that fails.
  private func remembered<Result>(
    _ memo: ReferenceWritableKeyPath<AnswerNode, AnswerNode.Memo<Result>>, of node: AnswerNode,
    otherwise stored: @autoclosure () -> Result, _ work: @escaping () throws -> Result
  ) throws -> Result {
    guard node[keyPath: memo].round != round else { return node[keyPath: memo].result }
    let fallback = stored()
    guard depth < Self.mostDepth else {
      throw TooDeep { _ = try self.remembered(memo, of: node, otherwise: fallback, work) }
    }
    node[keyPath: memo] = AnswerNode.Memo(result: fallback, round: round)
    depth += 1
    defer { depth -= 1 }
    do { node[keyPath: memo].result = try work() } catch let deep as TooDeep {
      node[keyPath: memo].round = 0
      throw deep
    } catch { note(error, in: node) }
    return node[keyPath: memo].result
  }

  private func note(_ error: any Error, in node: AnswerNode) {
    let cause = SatchelError(error)
    // Once the steps are spent every rule fails, and one word of it is enough.
    guard failures.count < 50, cause.code != .limitExceeded || failures.isEmpty else { return }
    let fault = FieldFault(node.name, tr("has a rule that could not be run: \(cause.message)"))
    if !failures.contains(fault) { failures.append(fault) }
  }
}
