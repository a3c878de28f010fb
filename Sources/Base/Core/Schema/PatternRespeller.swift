/// Spells a pattern of JSON Schema so that PCRE2 reads it as ECMA-262 does.
///
/// The two differ on `\s`, `.` and a few more. Every release runs a published pattern on PCRE2, and
/// its verdicts must not change. So a new form is published in a spelling on which both agree.
struct PatternRespeller {
  private static let spaces = #"\t-\r\p{Zs}\u2028\u2029\ufeff"#
  private static let respellings: [(usual: String, portable: String)] = [
    (#"\s"#, "[\(spaces)]"), (#"\S"#, "[^\(spaces)]"),
    (".", #"[^\n\r\u2028\u2029]"#),
  ]

  private var rest: Substring
  private var isInClass = false

  static func portable(_ pattern: String) throws -> String {
    var respeller = Self(rest: pattern[...])
    var pieces: [String] = []
    while !respeller.rest.isEmpty {
      let piece = try respeller.next()
      // Only a quantifier is ever followed by a second one.
      if piece == "+", !respeller.isInClass, ["*", "+", "?", "}"].contains(pieces.last) {
        throw foreign("\(pieces.last ?? "")+")
      }
      pieces.append(piece)
    }
    return pieces.joined()
  }

  /// As its author would know it again.
  static func usual(_ pattern: String) -> String {
    respellings.reduce(pattern) { $0.replacing($1.portable, with: $1.usual) }.replacing(
      spaces, with: #"\s"#)
  }

  private mutating func consume(_ text: String) -> Bool {
    guard rest.unicodeScalars.starts(with: text.unicodeScalars) else { return false }
    rest = Substring(rest.unicodeScalars.dropFirst(text.unicodeScalars.count))
    return true
  }

  private mutating func takeScalar() -> String {
    rest.unicodeScalars.popFirst().map(String.init) ?? ""
  }

  private mutating func next() throws -> String {
    if !isInClass, let respelt = try nextOutsideClass() { return respelt }
    if consume(#"\"#) { return try escape() }
    if isInClass, let opening = ["[:", "[=", "[."].first(where: rest.hasPrefix),
      rest.dropFirst(2).prefix(while: { $0 != "]" }).last == opening.last
    {
      throw Self.foreign(rest.prefix { $0 != "]" } + "]")
    }
    let scalar = takeScalar()
    if scalar == "[" || scalar == "]" { isInClass = scalar == "[" }
    return scalar
  }

  private mutating func nextOutsideClass() throws -> String? {
    for (usual, portable) in Self.respellings where consume(usual) { return portable }
    if consume("[^]") || consume(#"[\s\S]"#) || consume(#"[\S\s]"#) { return #"[\s\S]"# }
    if consume("[]") { return "(?!)" }
    for group in ["(?:", "(?=", "(?!", "(?<"] where consume(group) { return group }
    if ["(?", "(*", "{,"].contains(where: rest.hasPrefix) {
      throw Self.foreign(String(rest.prefix(3)))
    }
    return nil
  }

  private mutating func escape() throws -> String {
    let letter = takeScalar()
    switch letter {
    case "s": return Self.spaces
    case "S":
      throw SatchelError.invalid(
        tr(#"\S cannot stand beside other characters in [ ]."#),
        hint: tr(#"Write it like (?:\S|[ab]), or list the characters."#))
    case "v": return #"\x0b"#
    case "u": return try codePoint()
    case "p", "P":
      guard consume("{") else { throw Self.foreign(#"\"# + letter) }
      _ = consume("General_Category=") || consume("gc=")
      let name = rest.prefix { $0 != "}" }
      rest = rest[name.endIndex...].dropFirst()
      return "\\\(letter){\(name)}"
    case _ where "AaEeGgHhKNoQRVXZz".contains(letter) && !letter.isEmpty:
      throw Self.foreign(#"\"# + letter)
    default: return #"\"# + letter
    }
  }

  /// PCRE2 has only four digits after `\u`, so a later character stands as itself.
  private mutating func codePoint() throws -> String {
    let isBraced = consume("{")
    let digits = isBraced ? rest.prefix { $0 != "}" } : rest.prefix(4)
    rest = rest[digits.endIndex...].dropFirst(isBraced ? 1 : 0)
    guard digits.allSatisfy(\.isHexDigit), isBraced || digits.count == 4,
      var value = UInt32(digits, radix: 16)
    else {
      throw Self.foreign(#"\u"# + digits.prefix(8))
    }
    guard isBraced || (0xd800..<0xe000).contains(value) else { return #"\u"# + digits }
    if (0xd800..<0xdc00).contains(value), consume(#"\u"#),
      let low = UInt32(rest.prefix(4), radix: 16),
      (0xdc00..<0xe000).contains(low)
    {
      rest = rest.dropFirst(4)
      value = 0x10000 + (value - 0xd800) << 10 + (low - 0xdc00)
    }
    guard let scalar = Unicode.Scalar(value) else { throw Self.foreign(#"\u"# + digits.prefix(8)) }
    let hex = String(value, radix: 16)
    return value > 0xffff
      ? String(scalar) : #"\u"# + String(repeating: "0", count: 4 - hex.count) + hex
  }

  private static func foreign(_ part: String) -> SatchelError {
    .invalid(
      tr(
        "\(part.abridged(to: 40)) is not part of ECMA-262, in which JSON Schema's patterns are written."
      ),
      hint: tr("Write the pattern as JavaScript would take it."))
  }
}

extension Form {
  /// A form's JSON with its patterns respelt. It is the same value if none needs that.
  package static func respellingPatterns(in form: JSONValue) throws -> JSONValue {
    try form.mappingMembers { key, value in
      key == "schema"
        ? try respelling(schema: value)
        : key == "showIf" ? try value.mappingMembers { try respelling(schema: $1) } : value
    }
  }

  private static func respelling(schema: JSONValue) throws -> JSONValue {
    if let list = schema.array { return .array(try list.map(respelling)) }
    return try schema.mappingMembers { keyword, value in
      switch keyword {
      case "pattern": try value.string.map { .string(try PatternRespeller.portable($0)) } ?? value
      case "properties": try value.mappingMembers { try respelling(schema: $1) }
      case "items", "additionalProperties", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
        try respelling(schema: value)
      default: value
      }
    }
  }
}

extension JSONValue {
  fileprivate func mappingMembers(_ change: (String, JSONValue) throws -> JSONValue) throws
    -> JSONValue
  {
    guard let members = object?.members else { return self }
    return .object(
      JSONObject(
        unique: try members.map { key, value in
          (key, try locatingErrors(in: key) { try change(key, value) })
        }))
  }
}
