import SatchelCore

/// One node of one report's answers.
final class AnswerNode {
  /// Something worked out, which holds until an answer changes.
  struct Memo<Result> {
    var result: Result
    var round = 0
  }

  let field: Field
  /// Unchecked, as a field's is. Its evaluator holds the whole tree.
  unowned(unsafe) let parent: AnswerNode?
  /// Which entry of its repeat it is, from 0.
  let position: Int
  /// For each of its field's children, the nodes: one, or for a repeat any number.
  var children: [[AnswerNode]] = []
  /// The answer as it is stored.
  var given: JSONValue? { didSet { givenValue = nil } }
  /// The same as an expression sees it, once one has asked.
  var givenValue: Value?
  /// A group's answers that fit nothing in the form. They are kept as they are.
  private(set) var strays: [JSONObject.Member] = []
  /// Whether it is an entry past its repeat's count.
  var isSurplus = false
  /// Whether the person has just given its answer, which no calculation may then replace.
  var isTyped = false
  /// Whether its calculation has given `value`, and not what is stored.
  var isWorkedOut = false
  /// Whether it belongs to an earlier report, and has no rules.
  let isSnapshot: Bool

  var relevance = Memo(result: true)
  var value = Memo(result: Value.empty)

  /// - Parameter count: Counts up the nodes that are made.
  init(
    _ field: Field, in parent: AnswerNode?, position: Int = 0, holding json: JSONValue?,
    isSnapshot: Bool = false, count: inout Int
  ) throws {
    self.field = field
    self.parent = parent
    self.position = position
    self.isSnapshot = isSnapshot
    count += 1
    try Limit.reportNodes.check(count)
    if field.isAttribute, !field.defaultText.isEmpty {
      given = .string(field.defaultText)
      return
    }
    var answers: [JSONObject.Member] = []
    switch json {
    case nil, .null: break
    case .object(let object) where field.isGroup: answers = object.members
    case .string(let text) where text.isEmpty: break
    case .array(let items) where items.isEmpty: break
    default: given = json
    }
    if !field.children.isEmpty { try addChildren(holding: answers, count: &count) }
  }

  private func addChildren(holding answers: [JSONObject.Member], count: inout Int) throws {
    var values = [JSONValue?](repeating: nil, count: field.children.count)
    var next = 0
    for (key, value) in answers {
      // Answers nearly always come in the form's order, which saves looking most of them up.
      let isNext = next < values.count && field.children[next].name == key
      guard let child = isNext ? field.children[next] : field[key], !child.isAttribute,
        !child.isRepeat || value.array != nil || value.isNull
      else {
        strays.append((key, value))
        continue
      }
      values[child.index] = value
      next = child.index + 1
    }
    children.reserveCapacity(values.count)
    for (child, value) in zip(field.children, values) {
      guard child.isRepeat else {
        children.append([
          try AnswerNode(child, in: self, holding: value, isSnapshot: isSnapshot, count: &count)
        ])
        continue
      }
      let entries = try (value?.array ?? []).enumerated().map {
        try AnswerNode(
          child, in: self, position: $0, holding: $1, isSnapshot: isSnapshot, count: &count)
      }
      children.append(entries)
    }
  }

  /// Itself, or what it is in, where that is a child of `ancestor`.
  func lineage(below ancestor: AnswerNode) -> AnswerNode? {
    var node = self
    while let parent = node.parent {
      if parent === ancestor { return node }
      node = parent
    }
    return nil
  }

  /// Its keys and list positions in the report's answers.
  var place: [String] {
    guard let parent, parent.parent != nil else { return [] }
    return parent.place + [field.name] + (field.isRepeat ? [String(position)] : [])
  }

  /// Its place, as faults name it.
  var name: String { place.joined(separator: ".") }

  var lineage: [AnswerNode] { (parent?.lineage ?? []) + [self] }

  /// Visits it and all below it, in the form's order.
  func walk(_ visit: (AnswerNode) throws -> Void) rethrows {
    try visit(self)
    for nodes in children { for node in nodes { try node.walk(visit) } }
  }

  func contains(where matches: (AnswerNode) -> Bool) -> Bool {
    matches(self) || children.contains { $0.contains { $0.contains(where: matches) } }
  }

  /// Whether a person has answered anything in it.
  var hasOwnAnswers: Bool { hasAnswers { !$0.isComputed } }

  /// The same, counting questions that the form filled in first, since a person can have changed those.
  var mayHaveOwnAnswers: Bool {
    hasAnswers {
      !$0.isComputed
        || ($0.control != nil && ($0.calculation == nil || $0.keepsResult || !$0.isAlwaysReadOnly))
    }
  }

  private func hasAnswers(to counts: (Field) -> Bool) -> Bool {
    contains { node in
      guard let given = node.given else { return !node.strays.isEmpty }
      return counts(node.field) && AnswerType.text(of: given) != node.field.defaultText
    }
  }

  /// The node of `other` that is nearest to this one: in the same entries, or else in the first.
  func node(of other: Field) -> AnswerNode? {
    let own = lineage
    var node: AnswerNode? = own[0]
    for (depth, field) in other.lineage.enumerated().dropFirst() {
      let isShared = depth < own.count && own[depth].field === field
      node = isShared ? own[depth] : node?.children[field.index].first
    }
    return node
  }

  /// The node at a place below this one.
  func node(at place: ArraySlice<String>) -> AnswerNode? {
    guard let key = place.first else { return self }
    guard let child = field[key] else { return nil }
    let nodes = children[child.index]
    guard child.isRepeat else { return nodes[0].node(at: place.dropFirst()) }
    guard let index = place.dropFirst().first.flatMap({ Int(digits: $0.utf8) }), index < nodes.count
    else { return nil }
    return nodes[index].node(at: place.dropFirst(2))
  }
}
