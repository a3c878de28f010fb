extension JSONValue: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral,
  ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  /// Makes a string.
  public init(stringLiteral value: String) { self = .string(value) }
  /// Makes a whole number.
  public init(integerLiteral value: Int) { self = .number(JSONNumber(value)) }
  /// Makes a number, or `null` if it is too large for a `Double`.
  public init(floatLiteral value: Double) { self = JSONNumber(value).map(Self.number) ?? .null }
  /// Makes `true` or `false`.
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  /// Makes an array.
  public init(arrayLiteral items: JSONValue...) { self = .array(items) }

  /// Makes an object with its keys in this order. Of two equal keys, the later wins.
  public init(dictionaryLiteral members: (String, JSONValue)...) {
    self = .object(JSONObject(members))
  }
}

extension JSONObject: ExpressibleByDictionaryLiteral {
  /// Makes an object with its keys in this order. Of two equal keys, the later wins.
  public init(dictionaryLiteral members: (String, JSONValue)...) { self.init(members) }

  fileprivate init(_ members: [(String, JSONValue)]) {
    self = members.reduce(into: JSONObject()) { $0[$1.0] = $1.1 }
  }
}
