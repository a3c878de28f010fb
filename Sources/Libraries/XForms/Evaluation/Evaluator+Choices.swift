import SatchelCore
import SatchelPlatform

/// The choices that a question offers, given the other answers.
extension Evaluator {
  /// One choice. It is cheap, since a list can have 100,000, and few are ever put into words.
  enum Choice {
    case item(ChoiceSource.Item)
    case node(Node)
    /// A row that `search()` found, with the item that names its columns.
    case row(DataTree, Int, columns: ChoiceSource.Item)
  }

  func choices(of node: AnswerNode) throws -> [Choice] {
    switch node.field.control?.choices {
    case nil: []
    case .items(let items): items.map(Choice.item)
    case .itemset(let set): try nodes(evaluate(set.nodes, Focus(on: node))).map(Choice.node)
    case .search(let arguments, let items):
      try items.flatMap { item in
        Double(item.value) == nil
          ? try rows(found: arguments, columns: item, for: node) : [.item(item)]
      }
    }
  }

  /// Nil if it is not offered.
  func choice(_ value: String, of node: AnswerNode) throws -> Choice? {
    if case .items(let items) = node.field.control?.choices {
      return items.first { $0.value == value }.map(Choice.item)
    }
    guard case .itemset(let set) = node.field.control?.choices else {
      return try choices(of: node).first { try self.value(of: $0, for: node) == value }
    }
    guard let (path, filters) = set.filtered else {
      return try choices(of: node).first { try self.value(of: $0, for: node) == value }
    }
    let focus = Focus(on: node)
    let candidates =
      try items(at: path, whose: set.value, is: value)
      ?? nodes(at: path, focus).filter {
        try text(of: set.value, in: $0, for: node).isIdentical(with: value)
      }
    return try filtered(candidates, by: filters, focus).first.map(Choice.node)
  }

  /// By a list's index. Nil unless the path leads straight to the items of a list.
  private func items(at path: XPath.Path, whose part: XPath, is value: String) throws -> [Node]? {
    guard case .instance(let id) = path.start, path.steps.count == 2,
      path.steps[0].predicates.isEmpty,
      case .child(let name) = path.steps[1].axis, !form.isOfAnswers(instance: id)
    else { return nil }
    let tree = try tree(of: id)
    guard let column = part.childName.flatMap(tree.column(_:)) else { return [] }
    let item = tree.column(name)
    let rows = tree.items(of: DataTree.root, where: column, has: value, .exact)
    try spend(1 + rows.count / 4)
    // As in any comparison, an accent must be composed in the same way.
    return rows.filter {
      tree.hasName($0, item)
        && (value.isASCII || tree.text(of: $0, in: column).isIdentical(with: value))
    }.map { .data(tree, $0) }
  }

  func value(of choice: Choice, for node: AnswerNode) throws -> String {
    switch (choice, node.field.control?.choices) {
    case (.item(let item), _): return item.value
    case (.row(let tree, let row, let columns), _):
      try spend(1)
      return tree.text(of: row, in: tree.column(likeCollect: columns.value))
    case (.node(let item), .itemset(let set)): return try text(of: set.value, in: item, for: node)
    case (.node, _): return ""
    }
  }

  func label(of choice: Choice, for node: AnswerNode) throws -> Phrase {
    switch (choice, node.field.control?.choices) {
    case (.item(let item), _): return item.label
    case (.row(let tree, let row, let columns), _):
      return try label(ofRow: row, in: tree, by: columns, for: node)
    case (.node(let item), .itemset(let set)):
      switch set.label {
      case .text(let label): return Phrase(try text(of: label, in: item, for: node))
      case .translation(let id): return .translation(.text(try text(of: id, in: item, for: node)))
      case .columnForLanguage:
        let own = try text(of: .child("label::\(language ?? "")"), in: item, for: node)
        return Phrase(try own.isEmpty ? text(of: .child("label"), in: item, for: node) : own)
      }
    case (.node, _): return Phrase("")
    }
  }

  /// `jr:choice-name()`
  func choiceName(_ value: String, of question: XPath, _ focus: Focus) throws -> String {
    let here = focus.node.answer ?? focus.origin
    guard !value.isEmpty,
      let field = question.path.flatMap({ here.field.field(at: $0, current: focus.origin.field) }),
      let node = here.node(of: field)
    else { return "" }
    // The question's filter can itself ask for the name of a choice.
    quotingDepth += 1
    defer { quotingDepth -= 1 }
    guard quotingDepth <= 4 else { throw SatchelError.invalid(tr("Its choices quote themselves.")) }
    guard let choice = try choice(value, of: node) else { return "" }
    return try words(label(of: choice, for: node), Focus(on: node)) ?? ""
  }

  private func text(of part: XPath, in item: Node, for node: AnswerNode) throws -> String {
    if case .data(let tree, let row) = item, let name = part.childName {
      try spend(1)
      return tree.text(of: row, in: tree.column(name))
    }
    var focus = Focus(on: node)
    focus.node = item
    return try text(evaluate(part, focus))
  }
}
