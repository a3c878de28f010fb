/// A number as it was written. Comparisons are exact, whatever its size.
public struct JSONNumber: Hashable, Comparable, Sendable, CustomStringConvertible {
  package let literal: String

  /// The parser has checked the grammar.
  init(checked literal: String) { self.literal = literal }

  /// Makes a whole number.
  public init(_ value: Int) { literal = String(value) }

  /// Makes the shortest number that reads back as `value`, or nil if that is not finite.
  public init?(_ value: Double) { self.init(value.description) }

  /// Reads a number in JSON's grammar, and keeps its digits.
  public init?(_ text: String) {
    guard Self.isLiteral(text.utf8[...]) else { return nil }
    literal = text
  }

  /// Text that can only be meant as a number. `007` is not, nor is `1E5`, which may be an ID. ODK writes
  /// an exponent only after a point.
  package init?(plain text: String) {
    guard let first = text.utf8.first, first.isDigit || first == UInt8(ascii: "-") else {
      return nil
    }
    let hasExponent = text.utf8.contains { $0 | 0x20 == UInt8(ascii: "e") }
    guard !hasExponent || text.utf8.contains(UInt8(ascii: ".")) else { return nil }
    self.init(text)
  }

  /// The number as it was written.
  public var description: String { literal }
  /// The value, if it was written as a whole number that fits.
  public var int: Int? { Int(literal) }
  /// The nearest `Double`.
  public var double: Double { Double(literal) ?? .nan }
  package var isInteger: Bool { int != nil || Decimal(literal).exponent >= 0 }
  /// How many digits it has, leaving out zeros at either end.
  package var significantDigits: Int { Decimal(literal).digits.count }

  /// - Parameter divisor: Positive, with at most 18 significant digits.
  func isMultiple(of divisor: JSONNumber) -> Bool {
    let value = Decimal(literal)
    let divisor = Decimal(divisor.literal)
    if value.digits.isEmpty { return true }
    guard value.exponent >= divisor.exponent else { return false }
    let modulus = divisor.digits.reduce(UInt64(0)) { $0 * 10 + UInt64($1) }
    // The modulus holds fewer than 64 twos or fives, so further tens change nothing.
    let zeros = Bytes(repeating: 0, count: min(64, value.exponent - divisor.exponent))
    return (value.digits + zeros).reduce(UInt64(0)) { ($0 * 10 + UInt64($1)) % modulus } == 0
  }

  private static func isLiteral(_ text: Substring.UTF8View) -> Bool {
    var rest = text
    func take(anyOf bytes: String) -> Bool {
      guard let next = rest.first, bytes.utf8.contains(next) else { return false }
      rest = rest.dropFirst()
      return true
    }
    func takeDigits() -> Bool {
      defer { rest = rest.drop(while: \.isDigit) }
      return rest.first?.isDigit == true
    }

    _ = take(anyOf: "-")
    guard take(anyOf: "0") || takeDigits() else { return false }
    if take(anyOf: "."), !takeDigits() { return false }
    guard take(anyOf: "eE") else { return rest.isEmpty }
    _ = take(anyOf: "+-")
    return takeDigits() && rest.isEmpty
  }

  /// Compares by value, so `1.0` equals `1`.
  public static func == (left: Self, right: Self) -> Bool {
    left.literal == right.literal || Decimal(left.literal) == Decimal(right.literal)
  }

  /// Hashes the value, however it was written.
  public func hash(into hasher: inout Hasher) { hasher.combine(Decimal(literal)) }

  /// Compares by value.
  public static func < (left: Self, right: Self) -> Bool {
    if let left = left.int, let right = right.int { return left < right }
    let left = Decimal(left.literal)
    let right = Decimal(right.literal)
    guard left.sign == right.sign else { return left.sign < right.sign }
    return left.sign < 0 ? right.isNearerZero(than: left) : left.isNearerZero(than: right)
  }
}

/// sign × digits × 10^exponent, with no zero at either end of the digits.
private struct Decimal: Hashable {
  var sign = 1
  var digits = Bytes()
  var exponent = 0

  init(_ literal: String) {
    var inFraction = false
    var inExponent = false
    var exponentSign = 1
    var written = 0
    for byte in literal.utf8 {
      switch byte {
      case 45: if inExponent { exponentSign = -1 } else { sign = -1 }
      case 43: break
      case 46: inFraction = true
      case 69, 101: inExponent = true
      case _ where inExponent: written = min(written * 10 + Int(byte - 48), 1 << 56)
      default:
        if byte != 48 || !digits.isEmpty { digits.append(byte - 48) }
        if inFraction { exponent -= 1 }
      }
    }
    exponent += exponentSign * written
    while digits.last == 0 {
      digits.removeLast()
      exponent += 1
    }
    if digits.isEmpty {
      sign = 0
      exponent = 0
    }
  }

  func isNearerZero(than other: Self) -> Bool {
    let magnitude = digits.count + exponent
    let otherMagnitude = other.digits.count + other.exponent
    guard magnitude == otherMagnitude else { return magnitude < otherMagnitude }
    return digits.lexicographicallyPrecedes(other.digits)
  }
}

extension Double {
  /// With no point if it is whole.
  package var plain: String { Int(exactly: self).map(String.init) ?? description }
}
