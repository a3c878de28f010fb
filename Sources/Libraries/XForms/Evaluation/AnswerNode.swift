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
  /// The answer as it is stored.
  var given: JSONValue? { didSet { givenValue = nil } }
  /// The same as an expression sees it, once one has asked.
  var givenValue: Value?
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

  /// A group's answers, until its children are made. Most jobs need only some groups of a large form.
  private var unread: [JSONObject.Member]?
  private var madeChildren: [AnswerNode] = []
  /// Where each field's nodes start among its children, and where the last end. Empty if there is one for each.
  private var starts: [Int] = []
  private var foundStrays: [JSONObject.Member] = []

  init(
    _ field: Field, in parent: AnswerNode?, position: Int = 0, holding json: JSONValue?,
    isSnapshot: Bool = false
  ) {
    self.field = field
    self.parent = parent
    self.position = position
    self.isSnapshot = isSnapshot
    if !field.children.isEmpty { unread = [] }
    if field.isAttribute, json == nil, !field.defaultText.isEmpty {
      given = .string(field.defaultText)
      return
    }
    switch json {
    case nil, .null: break
    case .object(let object) where field.isGroup: unread = object.members
    case .string(let text) where text.isEmpty: break
    case .array(let items) where items.isEmpty: break
    default: given = json
    }
  }

  /// How many nodes a field has with these answers.
  static func count(of field: Field, holding json: JSONValue?) -> Int {
    guard field.holds.contains(.repeats), case .object(let object) = json else {
      return field.nodeCount
    }
    var total = field.nodeCount
    for (key, value) in object.members {
      switch value {
      case .array(let entries):
        guard let child = field[key], child.isRepeat else { continue }
        for entry in entries { total += count(of: child, holding: entry) }
      case .object:
        guard let child = field[key], !child.isRepeat else { continue }
        total += count(of: child, holding: value) - child.nodeCount
      default: break
      }
    }
    return total
  }

  /// In the form's order: one for each of its field's children, or for a repeat any number.
  var children: [AnswerNode] {
    makeChildren()
    return madeChildren
  }

  /// A group's answers that fit nothing in the form. They are kept as they are.
  var strays: [JSONObject.Member] {
    if !isUntouched { makeChildren() }
    return foundStrays
  }

  /// Whether it is a group with no answers, in which nothing has been asked for yet.
  var isUntouched: Bool { unread?.isEmpty == true }

  /// The one node of a child of its field, or a repeat's first entry.
  func child(at index: Int) -> AnswerNode? {
    makeChildren()
    guard !starts.isEmpty else { return madeChildren[index] }
    return starts[index] < starts[index + 1] ? madeChildren[starts[index]] : nil
  }

  func nodes(of child: Field) -> [AnswerNode] { Array(slice(of: child)) }

  func entry(_ position: Int, of child: Field) -> AnswerNode? {
    slice(of: child).dropFirst(position).first
  }

  func count(of child: Field) -> Int { slice(of: child).count }

  /// Puts it after the other entries of its repeat.
  func append(_ entry: AnswerNode) {
    makeChildren()
    let next = entry.field.index + 1
    madeChildren.insert(entry, at: starts[next])
    for index in next..<starts.count { starts[index] += 1 }
  }

  private func slice(of child: Field) -> ArraySlice<AnswerNode> {
    makeChildren()
    let index = child.index
    return madeChildren[starts.isEmpty ? index..<index + 1 : starts[index]..<starts[index + 1]]
  }

  @inline(__always)
  private func makeChildren() {
    if unread != nil { makeChildren(holding: unread.take() ?? []) }
  }

  private func makeChildren(holding answers: [JSONObject.Member]) {
    let fields = field.children
    var values = [JSONValue?](repeating: nil, count: fields.count)
    var next = 0
    for (key, value) in answers {
      // Answers nearly always come in the form's order, which saves looking most of them up.
      let isNext = next < values.count && fields[next].name == key
      guard let child = isNext ? fields[next] : field[key], child.isStored,
        !child.isRepeat || value.array != nil || value.isNull
      else {
        foundStrays.append((key, value))
        continue
      }
      values[child.index] = value
      next = child.index + 1
    }

    let mayRepeat = field.holds.contains(.repeats)
    madeChildren.reserveCapacity(values.count)
    for (child, value) in zip(fields, values) {
      if mayRepeat { starts.append(madeChildren.count) }
      guard child.isRepeat else {
        madeChildren.append(AnswerNode(child, in: self, holding: value, isSnapshot: isSnapshot))
        continue
      }
      for (position, entry) in (value?.array ?? []).enumerated() {
        madeChildren.append(
          AnswerNode(child, in: self, position: position, holding: entry, isSnapshot: isSnapshot))
      }
    }
    if mayRepeat { starts.append(madeChildren.count) }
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

  var lineage: [AnswerNode] { sequence(first: self, next: \.parent).reversed() }

  /// Visits it and all below it, in the form's order.
  ///
  /// - Parameter isEntered: Is asked of a node that has children, once it has been visited.
  func walk(
    into isEntered: (AnswerNode) -> Bool = { _ in true }, _ visit: (AnswerNode) throws -> Void
  ) rethrows {
    try visit(self)
    guard unread != nil || !madeChildren.isEmpty, isEntered(self) else { return }
    for child in children { try child.walk(into: isEntered, visit) }
  }

  /// The same, but not into groups that have none of these kinds.
  func walk(toward kinds: Field.Kinds, _ visit: (AnswerNode) throws -> Void) rethrows {
    try walk(into: { !$0.field.holds.isDisjoint(with: kinds) }, visit)
  }

  func contains(where matches: (AnswerNode) -> Bool) -> Bool {
    matches(self) || children.contains { $0.contains(where: matches) }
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
    guard let parent = other.parent else {
      return sequence(first: self, next: \.parent).first { $0.field === other }
    }
    guard let holder = node(of: parent) else { return nil }
    if other.isRepeat, let own = lineage(below: holder), own.field === other { return own }
    return holder.child(at: other.index)
  }

  /// The node at a place below this one.
  func node(at place: ArraySlice<String>) -> AnswerNode? {
    guard let key = place.first else { return self }
    guard let child = field[key] else { return nil }
    guard child.isRepeat else { return self.child(at: child.index)?.node(at: place.dropFirst()) }
    guard let index = place.dropFirst().first.flatMap({ Int(digits: $0.utf8) }) else { return nil }
    return entry(index, of: child)?.node(at: place.dropFirst(2))
  }
}
