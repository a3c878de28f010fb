extension JSONValue {
  /// Reads strict JSON (RFC 8259) in UTF-8. A repeated key is refused.
  ///
  /// - Parameters:
  ///   - envelope: Levels that wrap the content to which the limit on nesting applies.
  ///   - firstLine: The number that errors give to the first line.
  package init(parsing bytes: Bytes, envelope: Int = 0, firstLine: Int = 1) throws {
    self = try bytes.withUnsafeBufferPointer {
      var parser = JSONParser(text: $0, firstLine: firstLine)
      return try parser.document(depth: -envelope)
    }
  }

  /// Reads strict JSON (RFC 8259).
  ///
  /// - Throws: `inputInvalid`, naming line and column. A repeated key is refused too.
  public init(parsing text: String) throws { try self.init(parsing: Bytes(text)) }

  /// A member of the outermost object that is not to be read yet.
  package enum Aside {
    case value(of: String)
    case items(of: String)
  }

  /// Reads JSON, but not what is set aside, so that a fault there spoils nothing else. In the place
  /// of each such value stands its position in `texts`.
  package static func parse(_ bytes: Bytes, settingAside aside: Aside) throws -> (
    value: JSONValue, texts: [Bytes]
  ) {
    try bytes.withUnsafeBufferPointer {
      var parser = JSONParser(text: $0, firstLine: 1, aside: aside)
      return (try parser.document(depth: 0), parser.asides)
    }
  }

  /// Reads a file that a person saved, which may have a byte order mark.
  package init(saved bytes: Bytes) throws {
    try self.init(parsing: bytes.savedText())
  }

  /// One line of JSON Lines, which is not yet read.
  package struct Line {
    package let number: Int
    fileprivate let text: ArraySlice<UInt8>

    package func value() throws -> JSONValue {
      try JSONValue(parsing: Bytes(text), envelope: 1, firstLine: number)
    }
  }

  /// Splits JSON Lines that a person saved, passing over empty lines.
  package static func lines(saved bytes: Bytes) throws -> [Line] {
    let text = try bytes.savedText()
    guard text.first(where: { !JSONParser.isSpace($0) }) != UInt8(ascii: "[") else {
      throw SatchelError.invalid(
        tr("It is one JSON array, and not JSON Lines."),
        hint:
          tr(
            "Put each object on a line of its own, with no brackets round them and no commas between them."
          )
      )
    }
    let lines = text.split(separator: text.contains(10) ? 10 : 13, omittingEmptySubsequences: false)
    return zip(1..., lines).filter { !$1.allSatisfy(JSONParser.isSpace) }.map(Line.init)
  }
}

private struct JSONParser {
  let text: UnsafeBufferPointer<UInt8>
  let firstLine: Int
  var aside: JSONValue.Aside?
  var asides: [Bytes] = []
  var offset = 0
  var valueCount = 0

  static func isSpace(_ byte: UInt8) -> Bool { byte == 32 || byte == 10 || byte == 13 || byte == 9 }

  /// Zero at the end, which is valid nowhere.
  var next: UInt8 { offset < text.count ? text[offset] : 0 }

  mutating func document(depth: Int) throws -> JSONValue {
    let value = try value(depth: depth)
    skipSpace()
    guard offset == text.count else { throw unexpected(tr("the end of the text")) }
    return value
  }

  mutating func value(depth: Int) throws -> JSONValue {
    skipSpace()
    valueCount += 1
    try Limit.jsonValues.check(valueCount)
    switch next {
    case UInt8(ascii: "{"): return try object(depth: depth + 1)
    case UInt8(ascii: "["): return try array(depth: depth + 1)
    case UInt8(ascii: "\""): return .string(try string())
    case UInt8(ascii: "t"): return try word("true", .bool(true))
    case UInt8(ascii: "f"): return try word("false", .bool(false))
    case UInt8(ascii: "n"): return try word("null", .null)
    default: return try number()
    }
  }

  mutating func object(depth: Int) throws -> JSONValue {
    var object = JSONObject()
    var hasMore = try open(depth: depth, closer: "}")
    if hasMore { object.reserveCapacity(depth == 0 ? 24 : 4) }
    while hasMore {
      guard next == UInt8(ascii: "\"") else { throw unexpected(tr("a key in double quotes")) }
      let start = offset
      let key = try string()
      if object.position(of: key) != nil {
        throw failure(tr("the key \"\(key.abridged(to: 60))\" appears twice"), at: start)
      }
      skipSpace()
      guard consume(":") else { throw unexpected(tr("a colon")) }
      object.append(key, try aside != nil && depth == 1 ? member(key) : value(depth: depth))
      hasMore = try separator(closer: "}")
    }
    return .object(object)
  }

  mutating func member(_ key: String) throws -> JSONValue {
    skipSpace()
    switch aside {
    case .value(of: key): return try setValueAside()
    case .items(of: key):
      guard next == UInt8(ascii: "[") else { throw unexpected(tr("a list")) }
      var items: [JSONValue] = []
      var hasMore = try open(depth: 2, closer: "]")
      while hasMore {
        items.append(try setValueAside())
        hasMore = try separator(closer: "]")
      }
      return .array(items)
    default: return try value(depth: 1)
    }
  }

  /// Finds the value's end by its brackets and quotes alone.
  mutating func setValueAside() throws -> JSONValue {
    try Limit.pageLines.check(asides.count)
    let start = offset
    var depth = 0
    var isInString = false
    scan: while offset < text.count {
      switch Unicode.Scalar(next) {
      case "\"": isInString.toggle()
      case "\\" where isInString: offset += 1
      case _ where isInString: break
      case "," where depth == 0, "}" where depth == 0, "]" where depth == 0: break scan
      case "{", "[": depth += 1
      case "}", "]": depth -= 1
      default: break
      }
      offset = min(offset + 1, text.count)
    }
    asides.append(Bytes(slice(from: start)))
    return (asides.count - 1).json
  }

  mutating func array(depth: Int) throws -> JSONValue {
    var items: [JSONValue] = []
    var hasMore = try open(depth: depth, closer: "]")
    while hasMore {
      items.append(try value(depth: depth))
      hasMore = try separator(closer: "]")
    }
    return .array(items)
  }

  /// Returns whether the object or array holds anything.
  mutating func open(depth: Int, closer: Unicode.Scalar) throws -> Bool {
    guard depth <= Limit.jsonDepth.maximum else {
      throw Limit.jsonDepth.exceeded.located(in: position(of: offset))
    }
    offset += 1
    skipSpace()
    return !consume(closer)
  }

  /// Returns whether another item follows.
  mutating func separator(closer: Unicode.Scalar) throws -> Bool {
    skipSpace()
    if consume(closer) { return false }
    let comma = offset
    guard consume(",") else { throw unexpected(tr("a comma or \(closer)")) }
    skipSpace()
    if next == UInt8(ascii: closer) {
      throw failure(tr("JSON allows no trailing comma"), at: comma)
    }
    return true
  }

  mutating func word(_ word: String, _ value: JSONValue) throws -> JSONValue {
    guard text[offset...].starts(with: word.utf8) else { throw unexpected(tr("a value")) }
    offset += word.utf8.count
    return value
  }

  mutating func number() throws -> JSONValue {
    let start = offset
    guard consume("-") || next.isDigit else { throw unexpected(tr("a value")) }
    if consume("0") {
      if next.isDigit {
        throw failure(tr("a number cannot start with 0; put it in quotes"), at: start)
      }
    } else {
      try digits()
    }
    if consume(".") { try digits() }
    if consume("e") || consume("E") {
      _ = consume("+") || consume("-")
      try digits()
    }
    return .number(JSONNumber(checked: String(decoding: slice(from: start), as: UTF8.self)))
  }

  mutating func digits() throws {
    guard next.isDigit else { throw unexpected(tr("a digit")) }
    while next.isDigit { offset += 1 }
  }

  mutating func string() throws -> String {
    let quote = offset
    offset += 1
    var unescaped = Bytes()
    var allBits: UInt8 = 0
    while true {
      let start = offset
      while case let byte = next, byte >= 32, byte != 34, byte != 92 {
        allBits |= byte
        offset += 1
      }
      let run = slice(from: start)
      if consume("\"") {
        if unescaped.isEmpty, allBits < 128 { return String(decoding: run, as: UTF8.self) }
        guard let string = String(validating: unescaped + run, as: UTF8.self) else {
          throw failure(tr("this text is not UTF-8; save the file as UTF-8"), at: quote)
        }
        return string
      }
      guard consume("\\") else {
        throw unexpected(tr("the closing quote (write a line break as \\n)"))
      }
      unescaped += run
      unescaped += try escape().utf8
    }
  }

  mutating func escape() throws -> Unicode.Scalar {
    let start = offset - 1
    for (letter, meaning) in zip(
      "\"\\/bfnrt".unicodeScalars, "\"\\/\u{8}\u{c}\n\r\t".unicodeScalars)
    where consume(letter) {
      return meaning
    }
    guard consume("u") else { throw failure(tr("a backslash must be written as \\\\"), at: start) }
    var code = try hexUnit()
    if code & 0xfc00 == 0xd800, consume("\\"), consume("u"), case let low = try hexUnit(),
      low & 0xfc00 == 0xdc00
    {
      code = 0x10000 + (code & 0x3ff) << 10 + low & 0x3ff
    }
    guard let scalar = Unicode.Scalar(code) else {
      throw failure(tr("this escape is half of a surrogate pair"), at: start)
    }
    return scalar
  }

  mutating func hexUnit() throws -> UInt32 {
    var unit: UInt32 = 0
    for _ in 0..<4 {
      guard let digit = Hex.value(next >= 65 ? next | 32 : next) else {
        throw unexpected(tr("a hex digit"))
      }
      unit = unit << 4 | UInt32(digit)
      offset += 1
    }
    return unit
  }

  mutating func consume(_ character: Unicode.Scalar) -> Bool {
    guard next == UInt8(ascii: character) else { return false }
    offset += 1
    return true
  }

  mutating func skipSpace() {
    while Self.isSpace(next) { offset += 1 }
  }

  func slice(from start: Int) -> UnsafeBufferPointer<UInt8> {
    UnsafeBufferPointer(rebasing: text[start..<offset])
  }

  func unexpected(_ wanted: String) -> SatchelError {
    if offset == text.count {
      return failure(tr("the text ends where \(wanted) should be"), at: offset)
    }
    let isComment = next == UInt8(ascii: "/") || next == UInt8(ascii: "#")
    return failure(isComment ? tr("JSON allows no comments") : tr("expected \(wanted)"), at: offset)
  }

  func failure(_ reason: String, at offset: Int) -> SatchelError {
    .invalid(
      "\(position(of: offset)): \(reason).", hint: tr("Correct the JSON there and try again."))
  }

  func position(of offset: Int) -> String {
    var line = firstLine
    var column = 1
    for index in 0..<offset {
      let endsLine =
        text[index] == 10 || (text[index] == 13 && index + 1 < text.count && text[index + 1] != 10)
      if endsLine {
        line = line + 1
        column = 1
      } else if text[index] & 0xc0 != 0x80 {
        column += 1
      }
    }
    return tr("line \(line), column \(column)")
  }
}
