import SatchelCore

/// The simple part of XLSForm's XPath: comparisons, `selected()`, `regex()`, `and`, `or`, `not()`.
package indirect enum Expression: Equatable, Sendable {
  /// `${name}`, or nil for `.`.
  package typealias Reference = String?

  case constant(Bool)
  /// A question by itself, with nothing to compare it with.
  case answered(Reference)
  case comparison(Reference, operator: String, literal: String, isNumber: Bool = false)
  case length(Reference, operator: String, Int)
  case selected(Reference, String)
  case matches(Reference, String)
  case all([Expression])
  case any([Expression])
  case not(Expression)

  package init(parsing text: String) throws {
    var parser = ExpressionParser(rest: text[...])
    self = try parser.disjunction(depth: 0)
    guard parser.rest.trimmed.isEmpty else { throw parser.unsupported }
  }

  var references: [Reference] {
    switch self {
    case .constant: []
    case .answered(let field), .comparison(let field, _, _, _), .length(let field, _, _),
      .selected(let field, _),
      .matches(let field, _):
      [field]
    case .all(let parts), .any(let parts): parts.flatMap(\.references)
    case .not(let inner): inner.references
    }
  }
}

private struct ExpressionParser {
  var rest: Substring

  private static let mirrored = ["!=": "!=", "<=": ">=", ">=": "<=", "=": "=", "<": ">", ">": "<"]

  var unsupported: SatchelError {
    .invalid(
      rest.trimmed.isEmpty
        ? tr("it ends too soon")
        : tr("Satchel cannot follow it from \"\(rest.trimmed.abridged(to: 40))\" on"))
  }

  mutating func disjunction(depth: Int) throws -> Expression {
    guard depth < 12 else { throw unsupported }
    var alternatives: [Expression] = []
    repeat {
      var parts = [try term(depth: depth)]
      while take("and") { parts.append(try term(depth: depth)) }
      alternatives.append(parts.count == 1 ? parts[0] : .all(parts))
    } while take("or")
    return alternatives.count == 1 ? alternatives[0] : .any(alternatives)
  }

  private mutating func term(depth: Int) throws -> Expression {
    if take("(") { return try closed(disjunction(depth: depth + 1)) }
    if call("not") { return try closed(.not(disjunction(depth: depth + 1))) }
    if call("true") { return try closed(.constant(true)) }
    if call("false") { return try closed(.constant(false)) }
    for (name, make) in [("selected", Expression.selected), ("regex", Expression.matches)]
    where call(name) {
      guard let field = reference(), take(","), let value = literal() else { throw unsupported }
      return try closed(make(field, value))
    }
    if call("string-length") {
      guard let field = reference(), take(")"), let sign = sign(),
        let count = literal().flatMap({ Int(digits: $0.utf8) })
      else { throw unsupported }
      return .length(field, operator: sign, count)
    }
    let isNumber = !isAtQuote
    if let value = literal() {
      guard let sign = sign().flatMap({ Self.mirrored[$0] }), let field = reference() else {
        throw unsupported
      }
      return .comparison(field, operator: sign, literal: value, isNumber: isNumber)
    }
    guard let field = reference() else { throw unsupported }
    guard let sign = sign() else { return .answered(field) }
    let isQuoted = isAtQuote
    guard let value = literal() else { throw unsupported }
    return .comparison(field, operator: sign, literal: value, isNumber: !isQuoted)
  }

  private mutating func closed(_ expression: Expression) throws -> Expression {
    guard take(")") else { throw unsupported }
    return expression
  }

  private mutating func reference() -> Expression.Reference? {
    if take("${") {
      let name = rest.prefix { $0 != "}" }
      rest = rest.dropFirst(name.count)
      return take("}") ? .some(name.trimmed) : nil
    }
    return take(".") ? .some(nil) : nil
  }

  private var isAtQuote: Bool { rest.first { !$0.isWhitespace }.map("'‘’\"“”".contains) == true }

  /// Text in quotes, the curly ones of a word processor included, or a number.
  private mutating func literal() -> String? {
    rest = rest.drop(while: \.isWhitespace)
    if let quotes = ["'‘’", "\"“”"].first(where: { rest.first.map($0.contains) == true }) {
      guard let end = rest.dropFirst().firstIndex(where: quotes.contains) else { return nil }
      defer { rest = rest[end...].dropFirst() }
      return String(rest[..<end].dropFirst())
    }
    let sign = rest.first == "-" ? "-" : ""
    let digits = rest.dropFirst(sign.count).prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
    guard digits.contains(where: \.isNumber) else { return nil }
    rest = rest.dropFirst(sign.count + digits.count)
    return sign + (digits.first == "." ? "0" : "") + digits
  }

  private mutating func sign() -> String? { ["!=", "<=", ">=", "=", "<", ">"].first { take($0) } }

  private mutating func call(_ name: String) -> Bool {
    let before = rest
    if take(name), take("(") { return true }
    rest = before
    return false
  }

  private mutating func take(_ token: String) -> Bool {
    rest = rest.drop(while: \.isWhitespace)
    guard rest.hasPrefix(token) else { return false }
    rest = rest.dropFirst(token.count)
    return true
  }
}
