/// How the person's language writes numbers, where that is known.
package enum NumberCustom: String, Sendable {
  case unknown
  /// As in French: `1 200,5`.
  case decimalComma
  /// As in Spanish: `1.200,5`.
  case groupingPoint
}

/// The number that a person means by what they typed.
package struct NumberSpelling {
  /// Nil if it is none, or could be two.
  package private(set) var number: JSONNumber?
  /// Both readings of a number such as `1,200`.
  package private(set) var readings: (whole: String, fraction: String)?

  private static let arabicPoint: Character = "\u{66b}"
  private static let groupMarks: Set<Character> = [",", ".", " ", "'", "\u{66c}"]

  package init(_ typed: some StringProtocol, custom: NumberCustom = .unknown) {
    let text = typed.withPlainDigits
    let sign = text.hasPrefix("-") ? "-" : ""
    let unsigned =
      "+-".contains(text.first ?? " ") ? text.dropFirst().drop { $0 == " " } : text[...]
    let mantissa = unsigned.prefix { $0 != "e" && $0 != "E" }
    let point = Self.decimalMark(in: mantissa)
    let grouped = mantissa[..<(point ?? mantissa.endIndex)]
    let fraction = point.map { mantissa[$0...].dropFirst() } ?? ""
    guard let whole = Self.digits(ofGroups: grouped), fraction.utf8.allSatisfy(\.isDigit),
      !(whole + fraction).isEmpty
    else { return }

    let mayBeGrouped =
      (1...3).contains(grouped.count) && grouped.first != "0" && fraction.count == 3
    let doubtfulMark: Character? = custom == .unknown ? "," : custom == .groupingPoint ? "." : nil
    if mayBeGrouped, let point, mantissa[point] == doubtfulMark {
      readings = (sign + whole + fraction, "\(sign)\(whole).\(fraction)")
      return
    }
    let significant = whole.drop { $0 == "0" }
    number = JSONNumber(
      sign + (significant.isEmpty ? "0" : significant) + (fraction.isEmpty ? "" : ".\(fraction)")
        + unsigned[mantissa.endIndex...])
  }

  /// The last mark, unless it stands more than once, and so parts thousands.
  private static func decimalMark(in text: Substring) -> String.Index? {
    let last = text.lastIndex { $0 == "." || $0 == "," || $0 == arabicPoint }
    return last.flatMap { text.firstIndex(of: text[$0]) == $0 ? $0 : nil }
  }

  /// Groups have three digits. In South Asia all but the last have two.
  private static func digits(ofGroups text: Substring) -> String? {
    guard let mark = text.first(where: groupMarks.contains) else {
      return text.utf8.allSatisfy(\.isDigit) ? String(text) : nil
    }
    let groups = text.split(separator: mark, omittingEmptySubsequences: false)
    let middle = Set(groups.dropFirst().dropLast().map(\.count))
    guard (1...3).contains(groups[0].count), groups[0].first != "0", groups.last?.count == 3,
      middle.isSubset(of: [3]) || (middle == [2] && groups[0].count <= 2),
      groups.allSatisfy({ $0.utf8.allSatisfy(\.isDigit) })
    else { return nil }
    return groups.joined()
  }
}

extension Int {
  /// A whole number, zero or more, as a person typed it.
  package init?(typed text: some StringProtocol) {
    guard let number = NumberSpelling(text).number else { return nil }
    self.init(digits: number.literal.utf8)
  }
}
