import SatchelCore

/// One node of one report's answers.
final class AnswerNode {
  /// Something worked out, which holds until an answer changes.
  struct Memo<Result> {
    var result: Result
    var round = 0
  }

  let field: Field
  private(set) unowned var parent: AnswerNode?
  /// Which entry of its repeat it is, from 0.
  let position: Int
  /// For each of its field's children, the nodes: one, or for a repeat any number.
  var children: [[AnswerNode]] = []
  /// The answer as it is stored.
  var given: JSONValue?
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
    let answers = field.isGroup ? json?.object : nil
    if answers == nil, json?.isNull == false, json != "", json != [] { given = json }
    if field.isAttribute, !field.defaultText.isEmpty { given = .string(field.defaultText) }
    strays = (answers?.members ?? []).filter { key, value in
      field[key].map { $0.isAttribute || ($0.isRepeat && value.array == nil && !value.isNull) }
        ?? true
    }
    children = try field.children.map { child in
      let json = child.isAttribute ? nil : answers?[child.name]
      let values: [JSONValue?] = child.isRepeat ? json?.array ?? [] : [json]
      return try values.enumerated().map {
        try AnswerNode(
          child, in: self, position: $0, holding: $1, isSnapshot: isSnapshot, count: &count)
      }
    }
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
