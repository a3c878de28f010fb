import SatchelCore

/// What an expression gives. Unlike in plain XPath, a node's value has a type, and a date is one.
enum Value {
  case text(String)
  case number(Double)
  case boolean(Bool)
  /// Milliseconds since 1970.
  case date(Int)
  case nodes([Node])

  static var empty: Value { .text("") }

  var isEmpty: Bool {
    switch self {
    case .text(let text): text.isEmpty
    case .number(let number): number.isNaN
    default: false
    }
  }
}

/// A node of the answers, or of a list.
enum Node {
  case answer(AnswerNode)
  case data(DataTree, Int)

  var answer: AnswerNode? { if case .answer(let node) = self { node } else { nil } }
}
