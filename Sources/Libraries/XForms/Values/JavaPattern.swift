import SatchelCore

extension Pattern {
  /// A pattern in Java's dialect, which must match the whole text.
  convenience init(java source: String) throws {
    var translator = JavaPatternTranslator(rest: Substring(source).unicodeScalars)
    try self.init(source, matchingWholeTextAs: translator.translate())
  }
}

/// Rewrites what PCRE2 spells differently: classes inside classes, `&&`, a dash beside `\w`, and
/// the names of properties.
private struct JavaPatternTranslator {
  var rest: Substring.UnicodeScalarView

  private static let posixNames: Set = [
    "alpha", "digit", "alnum", "upper", "lower", "punct", "space", "xdigit", "graph", "print",
    "blank", "cntrl", "ascii",
  ]
  // Not translated: these are Java's names.
  private static let propertyNames = [
    "Alphabetic": "L", "Letter": "L", "Uppercase": "Lu", "Lowercase": "Ll", "Digit": "Nd",
    "Punctuation": "P", "javaLetter": "L", "javaUpperCase": "Lu", "javaLowerCase": "Ll",
    "javaDigit": "Nd",
  ]

  mutating func translate() throws -> String {
    var result = ""
    while let scalar = rest.popFirst() {
      switch scalar {
      case "[": result += try characterClass(depth: 1)
      case "\\":
        let (text, isSet) = escape()
        result += isSet ? "[\(text)]" : text
      // PCRE2 always folds case by Unicode, and has no flag for it.
      case "(" where rest.starts(with: "?iu".unicodeScalars):
        rest.removeFirst(3)
        result += "(?i"
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  /// Reads up to the closing bracket, and returns something that matches one character.
  private mutating func characterClass(depth: Int) throws -> String {
    try Limit.expressionDepth.check(depth)
    let isNegated = consume("^")
    var conditions = ""
    var members = consume("]") ? "\\]" : ""
    var nested: [String] = []
    var isAfterSet = false
    var union: String {
      let parts = (members.isEmpty ? [] : ["[\(members)]"]) + nested
      return parts.count == 1 ? parts[0] : "(?:\(parts.joined(separator: "|")))"
    }
    while !consume("]") {
      guard let scalar = rest.popFirst() else {
        throw SatchelError.invalid(tr("it is not a regular expression (a [ is never closed)."))
      }
      var isSet = false
      switch scalar {
      case "[": nested.append(try characterClass(depth: depth + 1))
      case "&" where consume("&"):
        conditions += "(?=\(union))"
        members = ""
        nested = []
      case "\\":
        let escaped = escape()
        members += escaped.text
        isSet = escaped.isSet
      case "-" where isAfterSet || isBeforeSet: members += "\\-"
      case "^", ":", ".", "=": members += "\\\(scalar)"
      default: members.unicodeScalars.append(scalar)
      }
      isAfterSet = isSet
    }
    if conditions.isEmpty, nested.isEmpty { return "[\(isNegated ? "^" : "")\(members)]" }
    return isNegated ? "(?:(?!\(conditions)\(union))(?s:.))" : "(?:\(conditions)\(union))"
  }

  private var isBeforeSet: Bool {
    rest.first == "\\" && rest.dropFirst().first.map("dDsSwWpP".unicodeScalars.contains) == true
  }

  /// What follows a backslash. A set is given as it would stand between brackets.
  private mutating func escape() -> (text: String, isSet: Bool) {
    guard let letter = rest.popFirst() else { return ("\\", false) }
    if letter == "Q" {
      var quoted = "\\Q"
      while !quoted.hasSuffix("\\E"), let scalar = rest.popFirst() {
        quoted.unicodeScalars.append(scalar)
      }
      return (quoted, false)
    }
    // On Android a word has its accents and vowel signs too.
    if letter == "w" { return (#"\w\p{M}\x{200c}\x{200d}"#, true) }
    if letter == "u" {
      defer { rest = rest.dropFirst(4) }
      return ("\\x{\(String(rest.prefix(4)))}", false)
    }
    guard letter == "p" || letter == "P", consume("{") else {
      return ("\\\(letter)", "dDsSwW".unicodeScalars.contains(letter))
    }
    let name = String(rest.prefix { $0 != "}" })
    rest = rest.dropFirst(name.unicodeScalars.count + 1)
    if Self.posixNames.contains(name.lowercased()) {
      return ("[:\(letter == "P" ? "^" : "")\(name.lowercased()):]", true)
    }
    let bare = name.hasPrefix("Is") || name.hasPrefix("In") ? String(name.dropFirst(2)) : name
    return ("\\\(letter){\(Self.propertyNames[bare] ?? bare)}", true)
  }

  private mutating func consume(_ scalar: Unicode.Scalar) -> Bool {
    guard rest.first == scalar else { return false }
    rest.removeFirst()
    return true
  }
}
