extension JSONValue: CustomStringConvertible {
  /// UTF-8 with no white space.
  package var compact: Bytes { written(indent: nil) }

  /// At least as many bytes as `compact` has, and much quicker to find.
  var mostBytes: Int {
    let longestEscape = 6
    let punctuation = 5
    switch self {
    case .null, .bool: return punctuation
    case .number(let number): return number.literal.utf8.count
    case .string(let text): return punctuation + longestEscape * text.utf8.count
    case .array(let items): return items.reduce(punctuation) { $0 + 1 + $1.mostBytes }
    case .object(let object):
      return object.members.reduce(punctuation) {
        $0 + punctuation + longestEscape * $1.key.utf8.count + $1.value.mostBytes
      }
    }
  }

  /// One line of JSON Lines, with its newline.
  package var line: Bytes {
    var bytes = compact
    bytes.append(10)
    return bytes
  }

  package func append(to bytes: inout Bytes) { write(to: &bytes, indent: nil) }

  /// Indented, for people, with a final newline.
  package var pretty: Bytes { written(indent: 0) + [10] }

  /// The value as JSON text, with no white space.
  public var description: String { compact.text }

  private func written(indent: Int?) -> Bytes {
    var bytes = Bytes()
    bytes.reserveCapacity(512)
    write(to: &bytes, indent: indent)
    return bytes
  }

  private func write(to bytes: inout Bytes, indent: Int?) {
    let inner = indent.map { $0 + 2 }
    switch self {
    case .null: bytes += "null".utf8
    case .bool(let value): bytes += (value ? "true" : "false").utf8
    case .number(let number): bytes += number.literal.utf8
    case .string(let text): Self.quote(text, to: &bytes)
    case .array(let items):
      bytes.append(UInt8(ascii: "["))
      for (index, item) in items.enumerated() {
        if index > 0 { bytes.append(UInt8(ascii: ",")) }
        Self.newLine(inner, to: &bytes)
        item.write(to: &bytes, indent: inner)
      }
      if !items.isEmpty { Self.newLine(indent, to: &bytes) }
      bytes.append(UInt8(ascii: "]"))
    case .object(let object):
      bytes.append(UInt8(ascii: "{"))
      for (index, member) in object.members.enumerated() {
        if index > 0 { bytes.append(UInt8(ascii: ",")) }
        Self.newLine(inner, to: &bytes)
        Self.quote(member.key, to: &bytes)
        bytes.append(UInt8(ascii: ":"))
        if indent != nil { bytes.append(32) }
        member.value.write(to: &bytes, indent: inner)
      }
      if !object.members.isEmpty { Self.newLine(indent, to: &bytes) }
      bytes.append(UInt8(ascii: "}"))
    }
  }

  private static func newLine(_ indent: Int?, to bytes: inout Bytes) {
    if let indent { bytes += [10] + Bytes(repeating: 32, count: indent) }
  }

  /// DEL and the C1 controls are escaped too, since terminals act on them.
  private static func quote(_ text: String, to bytes: inout Bytes) {
    bytes.append(34)
    defer { bytes.append(34) }
    var copy = text
    let isPlain = copy.withUTF8 { utf8 in
      guard utf8.allSatisfy({ $0 >= 32 && $0 != 34 && $0 != 92 && $0 != 127 && $0 != 0xc2 })
      else { return false }
      bytes.append(contentsOf: utf8)
      return true
    }
    if isPlain { return }
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\"", "\\": bytes += [92, UInt8(scalar.value)]
      case "\n": bytes += "\\n".utf8
      case "\r": bytes += "\\r".utf8
      case "\t": bytes += "\\t".utf8
      case "\0"..<" ", "\u{7f}"..."\u{9f}":
        bytes += "\\u00\(Hex.encode([UInt8(scalar.value)]))".utf8
      default: bytes += scalar.utf8
      }
    }
  }
}
