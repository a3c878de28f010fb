extension UInt8 {
  package var isDigit: Bool { self >= 48 && self <= 57 }
}

extension Int {
  /// Reads up to 18 ASCII digits and nothing else, not even a sign.
  package init?(digits: some Collection<UInt8>) {
    guard (1...18).contains(digits.count), digits.allSatisfy(\.isDigit) else { return nil }
    self = digits.reduce(0) { $0 * 10 + Int($1 - 48) }
  }

  /// With leading zeros.
  package func padded(_ width: Int) -> String {
    let digits = String(self)
    return String(repeating: "0", count: Swift.max(0, width - digits.utf8.count)) + digits
  }

  /// `1,234,567`.
  package var grouped: String {
    self < 1000 ? String(self) : (self / 1000).grouped + .thousandsSign + (self % 1000).padded(3)
  }

  /// `1 photo`, `2 photos`. Within a sentence, give the count to `tr` itself, so that the rest agrees.
  package func counted(_ noun: String, plural: String? = nil) -> String {
    var message: Message = ""
    message.appendInterpolation(self, noun, plural: plural)
    return tr(message)
  }

  /// `25 MB`, `1.5 GB`, in powers of ten.
  package var asByteSize: String {
    guard let unit = [1_000_000_000, 1_000_000, 1000].first(where: { self >= $0 }) else {
      return counted("byte")
    }
    let tenths = (self / (unit / 20) + 1) / 2
    let amount = "\(tenths / 10)" + (tenths % 10 == 0 ? "" : .decimalSign + "\(tenths % 10)")
    return unit == 1000
      ? tr("\(amount) kB") : unit == 1_000_000 ? tr("\(amount) MB") : tr("\(amount) GB")
  }

  package func dividedRoundingUp(by divisor: Int) -> Int { (self + divisor - 1) / divisor }
}

extension Int {
  /// In the largest unit that loses nothing, so that `init(byteSize:)` reads it back.
  package var asExactByteSize: String {
    let units = [("GB", 1_000_000_000), ("GiB", 1 << 30), ("MB", 1_000_000), ("MiB", 1 << 20)]
    return units.first { self > 0 && isMultiple(of: $0.1) }.map { "\(self / $1) \($0)" }
      ?? description
  }

  /// Reads a whole number with an optional unit: `1200`, `500MB`, `4 GiB`.
  package init?(byteSize typed: String) {
    let text = typed.withPlainDigits
    let digits = text.utf8.prefix(while: \.isDigit)
    let units = [
      "": 1, "b": 1, "k": 1000, "kb": 1000, "m": 1_000_000, "mb": 1_000_000, "g": 1_000_000_000,
      "gb": 1_000_000_000, "tb": 1_000_000_000_000, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
    ]
    guard let number = Int(digits: digits),
      let unit = units[String(text.dropFirst(digits.count)).folded],
      case (let product, false) = number.multipliedReportingOverflow(by: unit)
    else { return nil }
    self = product
  }
}
