import SatchelCore

/// What a report's answer to one question must be, as in `age>=18`.
package struct AnswerCondition: Hashable, Sendable, CustomStringConvertible {
  /// Longer signs come first, since they are looked for in this order.
  package enum Comparison: String, CaseIterable, Sendable {
    case notEqual = "!="
    case atMost = "<="
    case atLeast = ">="
    case equal = "="
    case below = "<"
    case above = ">"
  }

  package let field: String
  package let comparison: Comparison
  /// Empty for no answer.
  package let value: String

  package init(_ field: String, _ comparison: Comparison, _ value: String) {
    self.field = field
    self.comparison = comparison
    self.value = value.trimmed
  }

  package init(parsing text: String) throws {
    let field = text.prefix { !"!<>=".contains($0) }
    let rest = text[field.endIndex...]
    guard !field.trimmed.isEmpty,
      let comparison = Comparison.allCases.first(where: { rest.hasPrefix($0.rawValue) })
    else {
      throw SatchelError.invalid(
        tr("\(text.abridged(to: 100)) is not a condition on an answer."),
        hint: tr("Write it like village=Moshi or age>=18."))
    }
    self.init(field.trimmed, comparison, String(rest.dropFirst(comparison.rawValue.count)))
  }

  package var description: String { "\(field)\(comparison.rawValue)\(value)" }
}
