/// A JSON Schema (2020-12) that uses only keywords which Satchel enforces.
package final class Schema: Sendable {
  enum Rule: Sendable {
    case never
    case type([ValueType])
    case choices([JSONValue], Set<JSONValue>)
    case bound(JSONNumber, Bound)
    case multipleOf(JSONNumber)
    case length(ClosedRange<Int>)
    case pattern(Pattern)
    case format(Format)
    case items(Schema)
    case itemCount(ClosedRange<Int>)
    case uniqueItems
    /// The schemas are in the order of the names.
    case properties(names: JSONObject, [Schema])
    case additionalProperties(Schema, named: Set<Bytes>)
    case required([String], given: String?)
    case allOf([Schema])
    case anyOf([Schema])
    case oneOf([Schema])
    case not(Schema)
    case conditional(Schema, then: Schema?, otherwise: Schema?)
  }

  enum ValueType: String, JSONConvertible {
    case null, boolean, object, array, number, integer, string
  }

  enum Bound: String {
    case minimum, maximum, exclusiveMinimum, exclusiveMaximum
  }

  enum Format: String {
    case date, time
    case dateTime = "date-time"
  }

  private static let annotations: Set = [
    "$schema", "$id", "$comment", "title", "description", "default", "examples", "deprecated",
    "readOnly", "writeOnly",
  ]

  let rules: [Rule]

  /// Fails, naming the keyword, on anything that would not be enforced (A3).
  package init(_ json: JSONValue) throws {
    if let isOpen = json.bool {
      rules = isOpen ? [] : [.never]
      return
    }
    guard let object = json.object else {
      throw JSONValue.expected(tr("a schema: an object, true or false"))
    }
    rules = try object.members.filter { !Self.annotations.contains($0.key) }.flatMap {
      keyword, value in
      try locatingErrors(in: keyword) { try Self.rules(for: keyword, value, in: object) }
    }
  }

  private static func rules(for keyword: String, _ value: JSONValue, in schema: JSONObject) throws
    -> [Rule]
  {
    if let bound = Bound(rawValue: keyword) { return [.bound(try number(value), bound)] }
    switch keyword {
    case "type": return [.type(try (value.array ?? [value]).map(ValueType.init(json:)))]
    case "const": return [.choices([value], [value])]
    case "enum":
      let choices = try [JSONValue](json: value)
      return [.choices(choices, Set(choices))]
    case "multipleOf":
      let divisor = try number(value)
      guard divisor > JSONNumber(0), divisor.significantDigits <= 18 else {
        throw JSONValue.expected(tr("a number above zero with at most 18 digits"))
      }
      return [.multipleOf(divisor)]
    case "minLength": return [.length(try count(value)...Int.max)]
    case "maxLength": return [.length(0...(try count(value)))]
    case "pattern": return [.pattern(try Pattern(String(json: value)))]
    case "format":
      guard let format = Format(rawValue: try String(json: value)) else {
        throw SatchelError.invalid(
          tr("Satchel enforces only date, time and date-time, not \(value)."))
      }
      return [.format(format)]
    case "items": return [.items(try Schema(value))]
    case "minItems": return [.itemCount(try count(value)...Int.max)]
    case "maxItems": return [.itemCount(0...(try count(value)))]
    case "uniqueItems": return try Bool(json: value) ? [.uniqueItems] : []
    case "properties":
      let names = try JSONObject(json: value)
      let schemas = try names.members.map { name, json in
        try locatingErrors(in: name) { try Schema(json) }
      }
      return [.properties(names: names, schemas)]
    case "additionalProperties":
      let names = schema["properties"]?.object?.keys ?? []
      return [.additionalProperties(try Schema(value), named: Set(names.map(Bytes.init)))]
    case "required": return [.required(try [String](json: value), given: nil)]
    case "dependentRequired":
      return try JSONObject(json: value).members.map {
        .required(try [String](json: $1), given: $0)
      }
    case "allOf": return [.allOf(try list(value))]
    case "anyOf": return [.anyOf(try list(value))]
    case "oneOf": return [.oneOf(try list(value))]
    case "not": return [.not(try Schema(value))]
    case "if":
      let branches = try ["then", "else"].map { try schema[$0].map(Schema.init) }
      return [.conditional(try Schema(value), then: branches[0], otherwise: branches[1])]
    case "then", "else":
      // With no `if` it has no effect, but it must still be a schema that Satchel could enforce.
      if schema["if"] == nil { _ = try Schema(value) }
      return []
    default:
      throw SatchelError.invalid(
        tr("Satchel does not enforce this keyword."),
        hint: tr("Remove it, or say the same with the keywords listed in docs/json-forms.md."))
    }
  }

  private static func number(_ value: JSONValue) throws -> JSONNumber {
    guard let number = value.number else { throw JSONValue.expected(tr("a number")) }
    return number
  }

  private static func count(_ value: JSONValue) throws -> Int {
    guard let number = value.number, number.isInteger,
      let count = Double(number.literal).flatMap(Int.init(exactly:)), count >= 0
    else { throw JSONValue.expected(tr("a whole number, zero or more")) }
    return count
  }

  private static func list(_ value: JSONValue) throws -> [Schema] {
    try [JSONValue](json: value).map(Schema.init)
  }
}
