import SatchelCore

/// Operators, and the conversions between types.
extension Evaluator {
  func evaluate(_ expression: XPath, _ focus: Focus) throws -> Value {
    try nested {
      switch expression {
      case .text(let text): return .text(text)
      case .number(let number): return .number(number)
      case .negated(let inner): return .number(try -number(evaluate(inner, focus)))
      case .path(let path): return .nodes(try nodes(at: path, focus))
      case .call(let call): return try result(of: call, focus)
      case .chain(let first, let rest):
        var left = try operand(first, focus)
        for (sign, right) in rest { left = try apply(sign, to: left) { try operand(right, focus) } }
        return left
      }
    }
  }

  /// The same, for a caller that wants one value. Most paths lead straight to one answer, and no set of
  /// nodes is made for those.
  func operand(_ expression: XPath, _ focus: Focus) throws -> Value {
    guard case .path(let path) = expression, let node = onlyNode(at: path, focus) else {
      return try evaluate(expression, focus)
    }
    let isRelevant = try nested { try relevance(of: node) }
    reads?.combine(isRelevant ? 1 : 0)
    return isRelevant ? try content(of: .answer(node)) : .empty
  }

  @inline(__always)
  private func apply(_ sign: XPath.Operator, to left: Value, _ right: () throws -> Value) throws
    -> Value
  {
    switch sign {
    case .or: try .boolean(boolean(left) || boolean(right()))
    case .and: try .boolean(boolean(left) && boolean(right()))
    case .equal: try .boolean(areEqual(left, right()))
    case .unequal: try .boolean(!areEqual(left, right()))
    case .less: try .boolean(number(left) < number(right()))
    case .atMost: try .boolean(number(left) <= number(right()))
    case .more: try .boolean(number(left) > number(right()))
    case .atLeast: try .boolean(number(left) >= number(right()))
    case .plus: try .number(number(left) + number(right()))
    case .minus: try .number(number(left) - number(right()))
    case .times: try .number(number(left) * number(right()))
    case .div: try .number(number(left) / number(right()))
    case .mod: try .number(number(left).truncatingRemainder(dividingBy: number(right())))
    }
  }

  private func areEqual(_ left: Value, _ right: Value) throws -> Bool {
    let (left, right) = try (single(left), single(right))
    switch (left, right) {
    case (.boolean, _), (_, .boolean): return try boolean(left) == boolean(right)
    case (.number, _), (_, .number):
      return try (number(left) - number(right)).magnitude < Double.tolerance
    // Java, unlike Swift, takes a composed accent and a decomposed one for different text.
    default: return try text(left).isIdentical(with: text(right))
    }
  }

  /// The value of the one node in a set. JavaRosa does not take the first of several.
  func single(_ value: Value) throws -> Value {
    guard case .nodes(let nodes) = value else { return value }
    guard nodes.count <= 1 else {
      throw SatchelError.invalid(
        tr("It reads \(nodes.count.grouped) values where it needs one, perhaps from a repeat."))
    }
    return try nodes.first.map(content) ?? .empty
  }

  func content(of node: Node) throws -> Value {
    let value =
      switch node {
      case .answer(let node): try self.value(of: node)
      case .data(let tree, let node): Value.text(tree.text(of: node))
      }
    if case .text(let text) = value { try spend(text.utf8.count / 16) }
    if reads != nil, let type = node.answer?.field.type {
      reads?.combine(type.answer(for: value, clock))
    }
    return value
  }

  func boolean(_ value: Value) throws -> Bool {
    switch value {
    case .boolean(let flag): flag
    case .number(let number): number.magnitude > Double.tolerance
    case .text(let text): !text.isEmpty
    case .date: true
    case .nodes: try boolean(single(value))
    }
  }

  func number(_ value: Value) throws -> Double {
    switch value {
    case .boolean(let flag): flag ? 1 : 0
    case .number(let number): number
    case .text(let text): Double(xpath: text)
    case .date(let date): Double(clock.days(to: date))
    case .nodes: try number(single(value))
    }
  }

  func text(_ value: Value) throws -> String {
    switch value {
    case .boolean(let flag): flag ? "true" : "false"
    case .number(let number): number.xpathText
    case .text(let text): text
    case .date(let date): clock.day(of: date).description
    case .nodes: try text(single(value))
    }
  }

  func nodes(_ value: Value) throws -> [Node] {
    guard case .nodes(let nodes) = value else {
      throw SatchelError.invalid(tr("It has a plain value where it needs a question or a list."))
    }
    return nodes
  }
}
