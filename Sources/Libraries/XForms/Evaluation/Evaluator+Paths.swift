import SatchelCore

/// Paths and their predicates.
extension Evaluator {
  /// Answers that are not relevant are left out.
  func nodes(at path: XPath.Path, _ focus: Focus) throws -> [Node] {
    if let node = onlyNode(at: path, focus) {
      let nodes = try relevance(of: node) ? [Node.answer(node)] : []
      reads?.combine(nodes.count)
      return nodes
    }
    var (nodes, steps) = try start(of: path, focus)
    // Inside a repeat, a path from the top stays in the current entry for as long as it can.
    var own: ArraySlice<AnswerNode> = []
    if case .document = path.start { own = (focus.node.answer ?? focus.origin).lineage.dropFirst() }
    while let step = steps.popFirst() {
      if let entry = own.popFirst(), step.axis == .child(entry.field.name), step.predicates.isEmpty
      {
        nodes = [.answer(entry)]
      } else {
        own = []
        nodes = try self.nodes(after: step, from: nodes, focus)
      }
    }
    nodes = try nodes.filter { try $0.answer.map(relevance) ?? true }
    reads?.combine(nodes.first?.answer == nil ? 0 : nodes.count)
    return nodes
  }

  /// Nil unless the path has no filter, and leads through no repeat but those that the rule is in.
  func onlyNode(at path: XPath.Path, _ focus: Focus) -> AnswerNode? {
    if let positions = path.positions {
      let here = focus.node.answer ?? focus.origin
      guard !here.isSnapshot else { return nil }
      var node = document
      for position in positions {
        let field = node.field.children[position]
        guard let next = field.isRepeat ? here.lineage(below: node) : node.child(at: position),
          next.field === field
        else { return nil }
        node = next
      }
      return node
    }
    var found: AnswerNode?
    switch path.start {
    case .context: found = focus.node.answer
    case .current: found = focus.origin
    default: return nil
    }
    for step in path.steps {
      guard let node = found, step.predicates.isEmpty else { return nil }
      switch step.axis {
      case .same: break
      case .parent: found = node.parent
      case .child(let name):
        found = node.field[name].flatMap { $0.isRepeat ? nil : node.child(at: $0.index) }
      case .anyChild: return nil
      }
    }
    return found
  }

  private func start(of path: XPath.Path, _ focus: Focus) throws -> ([Node], ArraySlice<XPath.Step>)
  {
    let steps = path.steps[...]
    switch path.start {
    case .document: return ([.answer(document)], steps)
    case .context: return ([focus.node], steps)
    case .current: return ([.answer(focus.origin)], steps)
    case .nodes(let inner): return (try nodes(evaluate(inner, focus)), steps)
    case .instance(let id):
      switch form.instances[id] {
      case .answers: return ([.answer(document)], steps)
      case .lastSaved: return ([.answer(try lastSavedDocument())], steps)
      // JavaRosa takes the first step for the root, whatever its name.
      default: return ([.data(try tree(of: id), DataTree.root)], steps.dropFirst())
      }
    }
  }

  /// The list with this ID, or else the table of that name.
  func tree(of id: String) throws -> DataTree {
    switch form.instances[id] {
    case .inline(let tree): tree
    case .file(let name): try list(name)
    default: try list(XFormFindings.tableFile(id))
    }
  }

  private func nodes(after step: XPath.Step, from nodes: [Node], _ focus: Focus) throws -> [Node] {
    switch step.axis {
    case .same: return try filtered(nodes, by: step.predicates, focus)
    case .parent: return try filtered(parents(of: nodes), by: step.predicates, focus)
    case .child, .anyChild:
      return try nodes.flatMap { node in
        let candidates = try lookUp(step, under: node, focus) ?? children(of: node, on: step.axis)
        try spend(1 + candidates.count / 4)
        return try filtered(candidates, by: step.predicates, focus)
      }
    }
  }

  private func parents(of nodes: [Node]) -> [Node] {
    var parents: [Node] = []
    for node in nodes {
      switch (node, parents.last) {
      case (.answer(let node), let last):
        if let parent = node.parent, parent !== last?.answer { parents.append(.answer(parent)) }
      case (.data(let tree, let node), .data(_, let last)?) where tree.parent(of: node) == last:
        break
      case (.data(let tree, let node), _):
        if let parent = tree.parent(of: node) { parents.append(.data(tree, parent)) }
      }
    }
    return parents
  }

  private func children(of node: Node, on axis: XPath.Step.Axis) -> [Node] {
    switch (node, axis) {
    case (.answer(let node), .child(let name)):
      node.field[name].map { node.nodes(of: $0).map(Node.answer) } ?? []
    case (.answer(let node), _):
      node.children.filter { !$0.field.isAttribute }.map(Node.answer)
    case (.data(let tree, let node), .child(let name)):
      tree.cells(of: node, named: name).map { .data(tree, $0) }
    case (.data(let tree, let node), _): tree.children(of: node).map { .data(tree, $0) }
    }
  }

  func filtered(_ nodes: [Node], by predicates: [XPath], _ focus: Focus) throws -> [Node] {
    try predicates.reduce(nodes) { nodes, predicate in
      var inner = focus
      inner.position = 0
      return try nodes.filter { node in
        inner.node = node
        inner.position? += 1
        let result = try evaluate(predicate, inner)
        guard case .number(let wanted) = result else { return try boolean(result) }
        return wanted.javaInt == inner.position
      }
    }
  }

  /// The few items of a list that can pass a step such as `item[district = /data/district]`, found
  /// by an index. Nil if the step has no such test, and all must be tried.
  private func lookUp(_ step: XPath.Step, under node: Node, _ focus: Focus) throws -> [Node]? {
    guard case .data(let tree, let parent) = node, case .child(let name) = step.axis,
      let predicate = step.predicates.first, !predicate.mayCountItems,
      let (columnName, sought) = Self.equality(in: predicate), let column = tree.column(columnName)
    else { return nil }
    let items: [Int]
    switch try single(evaluate(sought, focus)) {
    case .text(let text): items = tree.items(of: parent, where: column, has: text, .exact)
    case .number(let number) where number == number.rounded():
      items = tree.items(of: parent, where: column, has: DataTree.Match.key(for: number), .number)
    default: return nil
    }
    let itemName = tree.column(name)
    return items.filter { tree.hasName($0, itemName) }.map { .data(tree, $0) }
  }

  private static func equality(in predicate: XPath) -> (column: String, sought: XPath)? {
    guard case .chain(let first, let rest) = predicate else { return nil }
    if rest[0].0 == .and { return predicate.operands.lazy.compactMap(equality).first }
    guard rest.count == 1, case (.equal, let second) = rest[0] else { return nil }
    if let column = first.childName, !second.readsContext { return (column, second) }
    if let column = second.childName, !first.readsContext { return (column, first) }
    return nil
  }

  /// `indexed-repeat(question, repeat, index, …)`
  func indexedRepeat(_ arguments: [XPath], _ focus: Focus) throws -> Value {
    let here = focus.node.answer ?? focus.origin
    func field(_ expression: XPath) throws -> Field {
      guard let path = expression.path,
        let field = here.field.field(at: path, current: focus.origin.field)
      else { throw SatchelError.invalid(tr("indexed-repeat() needs a question, and its repeats.")) }
      return field
    }
    var chosen: [(repeat: Field, position: Int)] = []
    for index in stride(from: 1, to: arguments.count, by: 2) {
      let position = try number(operand(arguments[index + 1], focus)).javaInt
      chosen.append((try field(arguments[index]), max(1, position) - 1))
    }
    func nodes(of field: Field) throws -> [AnswerNode] {
      guard let parent = field.parent else { return [document] }
      let holders = try nodes(of: parent)
      let position =
        chosen.last { $0.repeat === field }?.position
        ?? (field.isRepeat
          ? sequence(first: here, next: \.parent).first { $0.field === field }?.position : 0)
      try spend(holders.count)
      guard let position else { return holders.flatMap { $0.nodes(of: field) } }
      return holders.compactMap { $0.entry(position, of: field) }
    }
    return .nodes(try nodes(of: field(arguments[0])).filter(relevance).map(Node.answer))
  }
}
