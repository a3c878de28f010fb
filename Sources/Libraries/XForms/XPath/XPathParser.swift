import SatchelCore

extension XPath {
  /// Fails, naming it, on anything that could not be run.
  ///
  /// - Parameter document: The top of the answers that it reads, so that its paths need not be looked up again.
  init(parsing text: String, in document: Field? = nil) throws {
    var parser = XPathParser(text: Bytes(text), document: document)
    self = try parser.expression()
    guard parser.isAtEnd else { throw parser.unexpected }
  }
}

private struct XPathParser {
  private let text: Bytes
  private let document: Field?
  private var offset = 0
  private var depth = 0

  init(text: Bytes, document: Field?) {
    self.document = document
    self.text = text
    skipSpace()
  }

  var isAtEnd: Bool { offset == text.count }

  var unexpected: SatchelError {
    let rest = Bytes(text[offset...].prefix(160)).text.abridged(to: 40)
    return .invalid(isAtEnd ? tr("it ends too soon") : tr("it cannot be read from \"\(rest)\" on"))
  }

  /// Reads operators whose precedence is at least `lowest`.
  mutating func expression(lowest: Int = 1) throws -> XPath {
    try descend()
    defer { depth -= 1 }
    var left = try operand()
    while let precedence = nextOperator?.precedence, precedence >= lowest {
      var rest: [(XPath.Operator, XPath)] = []
      while let sign = nextOperator, sign.precedence == precedence {
        advance(by: sign.rawValue.utf8.count)
        rest.append((sign, try expression(lowest: precedence + 1)))
      }
      left = .chain(left, rest)
    }
    return left
  }

  private mutating func descend() throws {
    depth += 1
    try Limit.expressionDepth.check(depth)
  }

  private var nextOperator: XPath.Operator? {
    XPath.Operator.allCases.first { text[offset...].starts(with: $0.rawValue.utf8) }
  }

  private mutating func operand() throws -> XPath {
    guard let byte = text[offset...].first else { throw unexpected }
    if consume("-") { return .negated(try expression(lowest: .max)) }
    if byte == UInt8(ascii: "'") || byte == UInt8(ascii: "\"") { return try quoted(by: byte) }
    if byte.isDigit || (byte == UInt8(ascii: ".") && peek(1).isDigit) { return try number() }
    if consume("(") {
      let inner = try expression()
      try expect(")")
      return try path(after: inner)
    }
    if consume("/") { return try .path(XPath.Path(start: .document, steps: steps(), in: document)) }
    let start = offset
    if let name = name(), consume("(") { return try call(name, at: start) }
    offset = start
    return try .path(XPath.Path(start: .context, steps: steps()))
  }

  private mutating func quoted(by quote: UInt8) throws -> XPath {
    guard let end = text[(offset + 1)...].firstIndex(of: quote) else { throw unexpected }
    defer { advance(by: end + 1 - offset) }
    return .text(Bytes(text[offset + 1..<end]).text)
  }

  private mutating func number() throws -> XPath {
    let digits = text[offset...].prefix { $0.isDigit || $0 == UInt8(ascii: ".") }
    guard let number = Double(Bytes(digits).text) else { throw unexpected }
    advance(by: digits.count)
    return .number(number)
  }

  private mutating func call(_ name: String, at start: Int) throws -> XPath {
    var arguments: [XPath] = []
    if !consume(")") {
      repeat { arguments.append(try expression()) } while consume(",")
      try expect(")")
    }
    if name == "current", arguments.isEmpty { return try .path(path(from: .current)) }
    if name == "instance" {
      guard arguments.count == 1, let id = arguments[0].literal else {
        throw SatchelError.invalid(tr("instance() needs a name in quotes"))
      }
      return try .path(path(from: .instance(id)))
    }
    guard let function = Function(named: name) else {
      let suggestion = name.suggestion(among: Function.allCases.map(\.rawValue))
      throw SatchelError.invalid(
        tr("there is no function \(name.abridged(to: 60))().\(suggestion)"))
    }
    guard function.takes(arguments.count) else {
      throw SatchelError.invalid(tr("\(name)() does not take \(arguments.count, "argument")"))
    }
    // A question is named to it by a path in quotes.
    if function == .choiceName, let path = arguments[1].literal {
      arguments[1] = try XPath(parsing: path)
    }
    return try path(after: .call(.init(function: function, arguments: arguments, offset: start)))
  }

  private mutating func path(after nodes: XPath) throws -> XPath {
    let path = try path(from: .nodes(nodes))
    return path.steps.isEmpty ? nodes : .path(path)
  }

  private mutating func path(from start: XPath.Path.Start) throws -> XPath.Path {
    let predicates = try predicates()
    let filter = predicates.isEmpty ? [] : [XPath.Step(axis: .same, predicates: predicates)]
    return XPath.Path(start: start, steps: filter + (consume("/") ? try steps() : []))
  }

  private mutating func steps() throws -> [XPath.Step] {
    var steps: [XPath.Step] = []
    repeat {
      if peek(0) == UInt8(ascii: "/") { throw SatchelError.invalid(tr("ODK has no // in paths")) }
      steps.append(try XPath.Step(axis: axis(), predicates: predicates()))
    } while consume("/")
    if peek(0) == UInt8(ascii: "|") { throw SatchelError.invalid(tr("ODK has no | between paths")) }
    return steps
  }

  private mutating func axis() throws -> XPath.Step.Axis {
    if consume("..") || consume("parent::*") || consume("parent::node()") { return .parent }
    if consume(".") || consume("self::*") || consume("self::node()") { return .same }
    _ = consume("child::")
    if consume("*") { return .anyChild }
    let mark = consume("@") || consume("attribute::") ? "@" : ""
    guard let name = name() else { throw unexpected }
    guard !consume("::") else { throw SatchelError.invalid(tr("ODK has no axis \(name)")) }
    return .child(mark + name.withoutPrefix)
  }

  private mutating func predicates() throws -> [XPath] {
    var predicates: [XPath] = []
    while consume("[") {
      predicates.append(try expression())
      try expect("]")
    }
    return predicates
  }

  private mutating func name() -> String? {
    func startsName(_ byte: UInt8) -> Bool {
      byte >= 0x80 || byte == UInt8(ascii: "_")
        || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte.lowercasedASCII)
    }
    guard startsName(peek(0)) else { return nil }
    var length = 1
    while case let byte = peek(length),
      startsName(byte) || byte.isDigit || "-.".utf8.contains(byte)
        || (byte == UInt8(ascii: ":") && startsName(peek(length + 1)))
    {
      length += 1
    }
    defer { advance(by: length) }
    return Bytes(text[offset..<offset + length]).text
  }

  private func peek(_ ahead: Int) -> UInt8 {
    offset + ahead < text.count ? text[offset + ahead] : 0
  }

  private mutating func consume(_ token: String) -> Bool {
    guard text[offset...].starts(with: token.utf8) else { return false }
    advance(by: token.utf8.count)
    return true
  }

  private mutating func expect(_ token: String) throws {
    guard consume(token) else { throw unexpected }
  }

  private mutating func advance(by count: Int) {
    offset += count
    skipSpace()
  }

  private mutating func skipSpace() {
    while !isAtEnd, text[offset] <= UInt8(ascii: " ") { offset += 1 }
  }
}

extension String {
  /// An XML name without its namespace's prefix.
  var withoutPrefix: String { lastIndex(of: ":").map { String(self[$0...].dropFirst()) } ?? self }
}
