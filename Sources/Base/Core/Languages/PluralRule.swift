/// The C expression in a catalogue's `Plural-Forms`, such as `n > 1`.
struct PluralRule: Sendable {
  private typealias Term = @Sendable (Int) -> Int
  private typealias Operator = (sign: String, apply: @Sendable (Int, Int) -> Int)

  private static let longest = 500
  /// From the loosest to the tightest.
  private static let operators: [[Operator]] = [
    [("||", { $0 != 0 || $1 != 0 ? 1 : 0 })],
    [("&&", { $0 != 0 && $1 != 0 ? 1 : 0 })],
    [("==", { $0 == $1 ? 1 : 0 }), ("!=", { $0 != $1 ? 1 : 0 })],
    [
      ("<=", { $0 <= $1 ? 1 : 0 }), (">=", { $0 >= $1 ? 1 : 0 }), ("<", { $0 < $1 ? 1 : 0 }),
      (">", { $0 > $1 ? 1 : 0 }),
    ],
    [("%", { $1 == 0 ? 0 : $0 % $1 })],
  ]

  private let term: Term

  init(_ expression: Substring) throws {
    var rest = expression.filter { !$0.isWhitespace }[...]
    guard rest.count <= Self.longest, let term = Self.choice(&rest), rest.isEmpty else {
      throw SatchelError.invalid(tr("Its Plural-Forms cannot be read."))
    }
    self.term = term
  }

  /// From 0.
  func form(for count: Int) -> Int { term(count) }

  private static func choice(_ rest: inout Substring) -> Term? {
    guard let condition = chain(&rest, level: 0) else { return nil }
    guard consume("?", &rest) else { return condition }
    guard let then = choice(&rest), consume(":", &rest), let otherwise = choice(&rest) else {
      return nil
    }
    return { condition($0) != 0 ? then($0) : otherwise($0) }
  }

  private static func chain(_ rest: inout Substring, level: Int) -> Term? {
    guard level < operators.count else { return operand(&rest) }
    guard var term = chain(&rest, level: level + 1) else { return nil }
    while let found = operators[level].first(where: { consume($0.sign, &rest) }) {
      guard let right = chain(&rest, level: level + 1) else { return nil }
      let left = term
      term = { (count: Int) in found.apply(left(count), right(count)) }
    }
    return term
  }

  private static func operand(_ rest: inout Substring) -> Term? {
    if consume("n", &rest) { return { $0 } }
    if consume("(", &rest) { return choice(&rest).flatMap { consume(")", &rest) ? $0 : nil } }
    let digits = rest.prefix(while: \.isNumber)
    rest = rest.dropFirst(digits.count)
    guard let number = Int(digits) else { return nil }
    return { _ in number }
  }

  private static func consume(_ sign: String, _ rest: inout Substring) -> Bool {
    guard rest.hasPrefix(sign) else { return false }
    rest = rest.dropFirst(sign.count)
    return true
  }
}
