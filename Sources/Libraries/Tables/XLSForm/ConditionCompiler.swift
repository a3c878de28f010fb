import SatchelCore

/// Turns the expressions of one question into JSON Schemas.
struct ConditionCompiler {
  /// A schema for the whole answers (scope 0), or for one entry of the question's nth repeat.
  typealias Scoped = (scope: Int, schema: JSONValue)

  let question: Question
  /// Every question in the form, by name.
  let questions: [String: [Question]]

  /// All of the result must hold. The parts of an `and` may lie in different scopes.
  func compile(_ expression: Expression) throws -> [Scoped] {
    if case .all(let parts) = expression { return try parts.flatMap(compile) }
    let scopes = Set(try expression.references.map { try target($0).repeats.count })
    guard scopes.count <= 1 else {
      throw SatchelError.invalid(
        tr("it mixes answers inside and outside a repeat other than by `and`"))
    }
    return [(scopes.first ?? 0, try schema(for: expression))]
  }

  /// Holds where the value at `path` is there and fits `schema`.
  static func requiring(_ path: [String], _ schema: JSONValue) -> JSONValue {
    path.reversed().reduce(schema) {
      .record(["required": [$1], "properties": JSONObject(unique: [($1, $0)])])
    }
  }

  func target(_ reference: Expression.Reference) throws -> Question {
    guard let name = reference else { return question }
    guard let found = questions[name], found.count == 1, found[0].holdsAnswer else {
      throw SatchelError.invalid(tr("${\(name)} is not the name of exactly one supported question"))
    }
    guard question.repeats.starts(with: found[0].repeats, by: ===) else {
      throw SatchelError.invalid(tr("${\(name)} lies inside a repeat that this row is not in"))
    }
    // A schema cannot take an answer for empty while its question is not relevant.
    guard found[0].conditionTexts.isSubset(of: question.conditionTexts) else {
      throw SatchelError.invalid(tr("${\(name)} can be hidden while this row is not"))
    }
    return found[0]
  }

  private func schema(for expression: Expression) throws -> JSONValue {
    func at(_ reference: Expression.Reference, _ schema: JSONValue) throws -> JSONValue {
      Self.requiring(try target(reference).pathInScope, schema)
    }
    try refuseIfODKDiffers(on: expression)
    switch expression {
    case .answered(let field):
      return try schema(for: .comparison(field, operator: "!=", literal: ""))
    case .constant(let value): return .bool(value)
    case .all(let parts): return .record(["allOf": try parts.map(schema)])
    case .any(let parts): return .record(["anyOf": try parts.map(schema)])
    case .not(let inner): return Self.not(try schema(for: inner))
    case .matches(let field, let pattern):
      _ = try Schema(.record(["pattern": pattern]))
      return try at(field, .record(["pattern": pattern]))
    case .selected(let field, let value):
      let one = JSONValue.record(["const": try choice(value, of: target(field))])
      // "Contains", in the keywords that Satchel enforces.
      return try at(
        field,
        target(field).kind == .selectMultiple ? Self.not(.record(["items": Self.not(one)])) : one)
    case .length(let field, let sign, let count):
      // A question with no answer has length 0.
      func atLeast(_ count: Int) throws -> JSONValue {
        count == 0 ? .bool(true) : try at(field, .record(["minLength": count]))
      }
      let exactly = JSONValue.record([
        "allOf": [try atLeast(count), Self.not(try atLeast(count + 1))]
      ])
      if sign.hasPrefix(">") { return try atLeast(sign == ">" ? count + 1 : count) }
      return sign.hasPrefix("<")
        ? Self.not(try atLeast(sign == "<" ? count : count + 1))
        : sign == "=" ? exactly : Self.not(exactly)
    case .comparison(let field, "!=", let literal, let isNumber):
      return Self.not(
        try schema(for: .comparison(field, operator: "=", literal: literal, isNumber: isNumber)))
    case .comparison(let field, "=", "", _):
      return Self.not(try at(field, .record(["minLength": 1, "minItems": 1])))
    case .comparison(let field, let sign, let literal, _):
      return try at(field, comparison(of: target(field), sign, literal))
    }
  }

  private func comparison(of target: Question, _ sign: String, _ literal: String) throws
    -> JSONValue
  {
    let keyword =
      [
        "=": "const", "<": "exclusiveMaximum", "<=": "maximum", ">": "exclusiveMinimum",
        ">=": "minimum",
      ][sign] ?? "const"
    let bound = JSONNumber(literal).map { JSONObject(unique: [(keyword, .number($0))]).json }
    switch (target.kind, bound) {
    case (.integer, let bound?), (.decimal, let bound?): return bound
    case (.selectOne, let bound?) where sign != "=":
      let limit = try Schema(bound)
      return .record([
        "enum": target.choices.map(\.name).filter {
          JSONNumber($0).map { limit.faults(in: .number($0)).isEmpty } ?? false
        }
      ])
    case (.selectMultiple, _) where sign == "=":
      return .record(["const": [try choice(literal, of: target)]])
    case (.selectOne, _), (.text, _), (.date, _), (.time, _), (.dateTime, _):
      if sign == "=" { return .record(["const": try choice(literal, of: target)]) }
      fallthrough
    default:
      throw SatchelError.invalid(tr("\(target.name) cannot be compared with \(sign) \(literal)"))
    }
  }

  /// A misspelt choice would hide a question for ever.
  private func choice(_ name: String, of target: Question) throws -> String {
    guard target.choices.isEmpty || target.choices.contains(where: { $0.name == name }) else {
      throw SatchelError.invalid(tr("\(target.name) has no choice \(name)"))
    }
    return name
  }

  private static func not(_ schema: JSONValue) -> JSONValue {
    schema["not"] ?? .record(["not": schema])
  }
}
