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

  enum Purpose {
    case filling
    /// Looks for the faults of a finished report, whose chance and times cannot be had again.
    case auditing
    /// Takes signed answers as they are, to tell what their rules read.
    case recalling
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
  let purpose: Purpose
  /// Whether it is from a phone, on a form that notes no time. It may have been signed days later.
  var isTimeUnknown = false
  /// What an amendment starts from.
  var signed: EarlierAnswers?
  /// The draft before the edit that is being made. Nil while none is.
  var previous: EarlierAnswers?
  /// Of the rule that is being traced.
  var reads: Hasher?
  /// The calculations that an amendment should have run again, and could not.
  var stale = Set<String>()
  private(set) lazy var signedLanguage = signed?.versions.first?.languageOfFilling()
  var language: String?
  var patternSteps = Limit.patternSteps.maximum
  var quotingDepth = 0
  private(set) var failures: [FieldFault] = []
  private var nodeCount = 0
  private var steps = 0
  private let mostSteps = Limit.formSteps.maximum
  private var depth = 0
  private var round = 1
  private var lastSaved: AnswerNode?
  private var assignments: DataTree?

  init(
    _ form: XForm, lists: ListFiles, answers: JSONValue, context: FillingContext,
    at time: LocalTime, for purpose: Purpose = .filling
  ) throws {
    self.form = form
    self.lists = lists
    self.context = context
    self.purpose = purpose
    clock = LocalClock(at: time, in: context.zone)
    language = context.language(among: form.languages) ?? form.languages.first
    nodeCount = AnswerNode.count(of: form.root, holding: answers)
    try Limit.reportNodes.check(nodeCount)
    document = AnswerNode(form.document, in: nil, holding: [form.root.name: answers])
  }

  var root: AnswerNode { document.children[0] }

  var isAuditing: Bool { purpose == .auditing }

  /// Call it after any answer has changed.
  func forgetResults() {
    round += 1
    stale = []
  }

  /// An entry that is not yet among its parent's children.
  func newEntry(of field: Field, in parent: AnswerNode) throws -> AnswerNode {
    nodeCount += field.nodeCount
    try Limit.reportNodes.check(nodeCount)
    return AnswerNode(field, in: parent, position: parent.count(of: field), holding: nil)
  }

  func lastSavedDocument() throws -> AnswerNode {
    if let lastSaved { return lastSaved }
    try Limit.reportNodes.check(AnswerNode.count(of: form.root, holding: context.lastAnswers))
    let document = AnswerNode(
      form.document, in: nil, holding: [form.root.name: context.lastAnswers ?? .null],
      isSnapshot: true)
    lastSaved = document
    return document
  }

  func spend(_ count: Int) throws {
    steps += count
    if steps > mostSteps { throw Limit.formSteps.exceeded }
  }

  @inline(__always)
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
    guard let rule else { return nil }
    guard rule.traits.isEmpty || !(isUnknowable(rule) || dependsOnLanguage(rule)) else {
      return nil
    }
    return attempt(for: node) { try boolean(operand(rule, Focus(on: node))) }
  }

  /// The form's own lists, unless that is an entity list.
  func holder(ofList name: String) -> ListFiles {
    guard lists.absent.contains(name), let table = context.lists[name] else { return lists }
    return lists.holding(table, named: name)
  }

  /// A list, by the name of its file.
  func list(_ name: String) throws -> DataTree {
    guard name == AssignmentList.fileName, let assignment = context.assignment else {
      return try holder(ofList: name).tree(name)
    }
    let tree =
      try assignments ?? DataTree.reading(AssignmentList.csv(of: [assignment]), named: name)
    assignments = tree
    return tree
  }

  func isRelevant(_ node: AnswerNode) -> Bool {
    node.relevance.round == round
      ? node.relevance.result : attempt(for: node) { try relevance(of: node) } ?? true
  }

  /// What a relevant node holds, as it would be stored.
  func answer(of node: AnswerNode) -> JSONValue? {
    guard node.field.calculation != nil else { return storedAnswer(of: node) }
    let value = attempt(for: node) { try self.value(of: node) }
    guard let value, node.isWorkedOut else { return storedAnswer(of: node) }
    return node.field.type.answer(for: value, clock)
  }

  func storedAnswer(of node: AnswerNode) -> JSONValue? {
    node.given.map { node.field.type.shaped($0, clock) ?? $0 }
  }

  // For expressions.

  func relevance(of node: AnswerNode) throws -> Bool {
    guard node.relevance.round != round else { return node.relevance.result }
    guard let parent = node.parent, !node.isSnapshot else { return true }
    guard depth < Self.mostDepth else { throw TooDeep { _ = try self.relevance(of: node) } }
    node.relevance = AnswerNode.Memo(result: true, round: round)
    let result = try running(ruleOf: node) {
      guard try relevance(of: parent), !node.isSurplus else { return false }
      return try node.field.relevant.map { try isRelevant(node, by: $0) } ?? true
    } ifPutOff: {
      node.relevance.round = 0
    }
    if let result { node.relevance.result = result }
    return node.relevance.result
  }

  private func isRelevant(_ node: AnswerNode, by rule: XPath) throws -> Bool {
    var isAnswered: Bool { node.contains { $0.given != nil } }
    guard rule.traits.isEmpty || !(isUncertain(rule) || dependsOnLanguage(rule)) else {
      return isAnswered
    }
    func holds() throws -> Bool { try boolean(operand(rule, Focus(on: node))) }
    guard let signed else { return try holds() || (purpose == .recalling && isAnswered) }
    // What was asked then is not thrown away, unless an answer that the rule reads has changed.
    let (result, reads) = try traced(holds)
    return try result.get()
      || (isAnswered && !signed.nodes(whose: .relevance, of: node.field, read: reads).isEmpty)
  }

  func value(of node: AnswerNode) throws -> Value {
    guard let calculation = node.field.calculation, !node.isSnapshot else {
      return storedValue(of: node)
    }
    guard node.value.round != round else { return node.value.result }
    guard depth < Self.mostDepth else { throw TooDeep { _ = try self.value(of: node) } }
    // What is stored is the result for a rule that reads its own node, or that fails.
    node.value = AnswerNode.Memo(result: storedValue(of: node), round: round)
    let value = try running(ruleOf: node) {
      try result(of: calculation, for: node)
    } ifPutOff: {
      node.value.round = 0
    }
    if let value { node.value.result = value }
    return node.value.result
  }

  func storedValue(of node: AnswerNode) -> Value {
    if let value = node.givenValue { return value }
    let value = valueOfAnswer(in: node)
    node.givenValue = value
    return value
  }

  private func valueOfAnswer(in node: AnswerNode) -> Value {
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

  /// Nil if it fails.
  @inline(__always)
  private func running<Result>(
    ruleOf node: AnswerNode, _ work: () throws -> Result, ifPutOff forget: () -> Void
  ) throws -> Result? {
    // What this rule reads is no part of the trace of one that asks for its result.
    let outer = reads.take()
    depth += 1
    defer {
      depth -= 1
      reads = outer
    }
    do { return try work() } catch let deep as TooDeep {
      forget()
      throw deep
    } catch {
      note(error, in: node)
      return nil
    }
  }

  private func note(_ error: any Error, in node: AnswerNode) {
    let cause = SatchelError(error)
    // Once the steps are spent every rule fails, and one word of it is enough.
    guard failures.count < 50, cause.code != .limitExceeded || failures.isEmpty else { return }
    let fault = FieldFault(node.name, tr("has a rule that could not be run: \(cause.message)"))
    if !failures.contains(fault) { failures.append(fault) }
  }
}
