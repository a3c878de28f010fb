import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// The functions on text. They count in UTF-16, as Java does.
extension Evaluator {
  func textResult(of function: Function, _ arguments: [Value]) throws -> Value {
    func text(_ index: Int) throws -> String { try self.text(arguments[index]) }
    switch function {
    case .concat: return .text(try joined(arguments[...], by: ""))
    case .join: return .text(try joined(arguments.dropFirst(), by: text(0)))
    case .stringLength: return .number(Double(try text(0).utf16.count))
    case .normalizeSpace:
      let words = try text(0).utf8.split { $0 <= UInt8(ascii: " ") }
      return .text(Bytes(words.joined(separator: [UInt8(ascii: " ")])).text)
    case .substr:
      let bounds = try arguments.dropFirst().map { try number($0).javaInt }
      return .text(Self.part(of: try text(0), between: bounds))
    case .translate: return .text(try Self.translate(text(0), from: text(1), to: text(2)))
    case .contains: return .boolean(try Self.split(text(0), at: text(1)) != nil)
    case .substringBefore: return .text(try Self.split(text(0), at: text(1))?.before ?? "")
    case .substringAfter: return .text(try Self.split(text(0), at: text(1))?.after ?? "")
    case .startsWith: return .boolean(try text(0).utf8.starts(with: text(1).utf8))
    case .endsWith:
      return .boolean(try text(0).utf8.reversed().starts(with: text(1).utf8.reversed()))

    case .countSelected: return .number(Double(try text(0).words.count))
    case .selectedAt:
      let (words, index) = try (text(0).words, number(arguments[1]).javaInt)
      return .text(words.indices.contains(index) ? words[index] : "")
    case .regex:
      try spend(20)
      guard let isMatch = try form.pattern(text(1)).matches(text(0), steps: &patternSteps) else {
        throw Limit.patternSteps.exceeded
      }
      return .boolean(isMatch)
    case .digest:
      let encoding = arguments.count > 2 ? try text(2).lowercased() : "base64"
      guard let hash = try NamedHash.hash(Bytes(text(0)), by: text(1)),
        ["hex", "base64"].contains(encoding)
      else { throw SatchelError.invalid(tr("digest() knows no such algorithm or encoding.")) }
      try spend(100)
      return .text(encoding == "hex" ? Hex.encode(hash) : Base64.encode(hash))
    case .base64Decode:
      let isPadded = try text(0).count { !$0.isWhitespace }.isMultiple(of: 4)
      return .text(try isPadded ? Self.decoded(text(0))?.text ?? "" : "")
    case .extractSigned:
      try spend(2000)
      let (signed, key) = try (Self.decoded(text(0)) ?? [], Self.decoded(text(1)) ?? [])
      return .text(PublicKey.message(in: signed, signedBy: key)?.text ?? "")
    default: return .text(try text(0))
    }
  }

  private func joined(_ parts: ArraySlice<Value>, by separator: String) throws -> String {
    // Among several parts, a question that is not relevant still takes its place.
    let texts = try (parts.count == 1 ? spread(parts) : Array(parts)).map(text)
    try Limit.payloadBytes.check(texts.reduce(0) { $0 + $1.utf8.count + separator.utf8.count })
    return texts.joined(separator: separator)
  }

  /// It counts from 0, or if a bound is negative from the end.
  private static func part(of text: String, between bounds: [Int]) -> String {
    let units = Array(text.utf16)
    let offsets = (bounds + [units.count]).map {
      min(max(0, $0 < 0 ? units.count + $0 : $0), units.count)
    }
    return String(decoding: units[offsets[0]..<max(offsets[0], offsets[1])], as: UTF16.self)
  }

  private static func translate(_ text: String, from: String, to: String) -> String {
    let replacements = Array(to.unicodeScalars)
    let positions = Dictionary(zip(from.unicodeScalars, 0...)) { first, _ in first }
    let scalars = text.unicodeScalars.compactMap { scalar -> Unicode.Scalar? in
      guard let position = positions[scalar] else { return scalar }
      return position < replacements.count ? replacements[position] : nil
    }
    return String(String.UnicodeScalarView(scalars))
  }

  private static func split(_ text: String, at part: String) -> (before: String, after: String)? {
    let bytes = Bytes(text)
    guard let start = part.isEmpty ? 0 : bytes.firstIndex(of: Bytes(part)) else { return nil }
    return (Bytes(bytes[..<start]).text, Bytes(bytes[(start + part.utf8.count)...]).text)
  }

  private static func decoded(_ base64: String) -> Bytes? {
    Base64.decode(Bytes(base64.filter { $0 != "=" && !$0.isWhitespace }), padded: false)
  }
}

extension String {
  /// Whether it has that text between spaces, or at an end.
  func hasChoice(_ typed: String) -> Bool {
    let choice = typed.trimmed
    guard utf8.count > choice.utf8.count else { return isIdentical(with: choice) }
    guard utf8.contains(UInt8(ascii: " ")) else { return false }
    return Bytes(" \(self) ").firstIndex(of: Bytes(" \(choice) ")) != nil
  }
}
