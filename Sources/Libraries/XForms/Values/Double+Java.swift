import SatchelCore

/// Numbers as JavaRosa reads, writes and rounds them.
extension Double {
  /// Two numbers that are nearer than this are equal.
  static let tolerance = 1e-12

  /// Digits with a point or a comma, and no exponent. Anything else is not a number.
  init(xpath text: String) {
    if text.isEmpty {
      self = .nan
      return
    }
    if text.utf8.count < 16, text.utf8.first?.isDigit == true, let whole = Int(text) {
      self = Double(whole)
      return
    }
    let point = UInt8(ascii: ".")
    let bytes = text.trimmed.utf8.map { $0 == UInt8(ascii: ",") ? point : $0 }
    let isPlain = bytes.allSatisfy { $0.isDigit || $0 == point || $0 == UInt8(ascii: "-") }
    self = isPlain ? Double(bytes.text) ?? .nan : .nan
  }

  /// As `string()` gives it.
  var xpathText: String {
    if isNaN { return "NaN" }
    // Not translated: this is a value.
    if isInfinite { return self < 0 ? "-Infinity" : "Infinity" }
    guard magnitude < Double(Int32.max), (self - rounded(.towardZero)).magnitude < Self.tolerance
    else { return javaText }
    return String(Int(self))
  }

  /// As Java writes it: `12.5`, `1795.0`, `1.0E-5`, `1.2345678E7`.
  var javaText: String {
    guard isFinite else { return xpathText }
    guard self != 0, !(1e-3..<1e7).contains(magnitude) else { return description }
    let (digits, exponent) = decimalDigits
    let fraction = digits.count > 1 ? digits.dropFirst() : "0"
    return "\(self < 0 ? "-" : "")\(digits.prefix(1)).\(fraction)E\(exponent + digits.count - 1)"
  }

  /// Cut off toward zero, and kept in the range of Java's `int`. What is not a number is 0.
  var javaInt: Int {
    isNaN ? 0 : Int(Swift.min(Swift.max(self, Double(Int32.min)), Double(Int32.max)))
  }

  /// Rounds the digits that a person would see, so 1.005 becomes 1.01. A half goes up.
  func rounded(toPlaces places: Int) -> Double {
    guard isFinite, self != 0 else { return self }
    guard (-30...30).contains(places) else { return .nan }
    let (digits, exponent) = decimalDigits
    guard exponent + places < 0 else { return self }
    let shifted = Double("\(self < 0 ? "-" : "")\(digits)e\(exponent + places)") ?? .nan
    let whole = shifted.rounded(.down)
    return Double("\(Int(shifted - whole >= 0.5 ? whole + 1 : whole))e\(-places)") ?? .nan
  }

  /// The shortest digits that, times ten to the exponent, read back as its magnitude.
  private var decimalDigits: (digits: Substring, exponent: Int) {
    let parts = magnitude.description.split(separator: "e")
    let fraction = parts[0].drop { $0 != "." }.dropFirst()
    var digits = Substring(parts[0].filter(\.isNumber)).drop { $0 == "0" }
    var exponent = (parts.count > 1 ? Int(parts[1]) ?? 0 : 0) - fraction.count
    while digits.last == "0" {
      digits.removeLast()
      exponent += 1
    }
    return (digits, exponent)
  }
}
