/// A latitude or a longitude as people write one: `-3.3712`, `3,3712 S` or `3°22'16"S`.
package struct Coordinate: Hashable {
  package enum Axis {
    case latitude, longitude

    /// By the key of its field.
    package init?(key: String) {
      switch key.lowercased() {
      case "lat", "latitude": self = .latitude
      case "lon", "lng", "longitude": self = .longitude
      default: return nil
      }
    }
  }

  package let degrees: JSONNumber
  /// Nil if it names no hemisphere.
  let axis: Axis?

  /// `O` is not among them, since it is west in French and east in German.
  private static let hemispheres: [Substring: (axis: Axis, isNegative: Bool)] = [
    "n": (.latitude, false), "north": (.latitude, false),
    "s": (.latitude, true), "south": (.latitude, true),
    "e": (.longitude, false), "east": (.longitude, false),
    "w": (.longitude, true), "west": (.longitude, true),
  ]
  /// What may follow the degrees, the minutes and the seconds.
  private static let marks = ["°˚:", "':", "\"'"]

  /// Nil also if it names a hemisphere of the other axis.
  package init?(_ typed: some StringProtocol, on axis: Axis) {
    self.init(typed)
    guard self.axis.isNil(or: axis) else { return nil }
  }

  init?(_ typed: some StringProtocol) {
    let text = typed.withPlainDigits.lowercased().replacing("º", with: "°")
    if let number = JSONNumber(text) {
      degrees = number
      axis = nil
      return
    }
    let before = text.prefix(while: \.isLetter)
    let after = Substring(text[before.endIndex...].reversed().prefix(while: \.isLetter).reversed())
    let hemisphere = Self.hemispheres[before + after]
    guard before.isEmpty || after.isEmpty, hemisphere != nil || (before + after).isEmpty else {
      return nil
    }
    var rest = text.dropFirst(before.count).dropLast(after.count).trimmed[...]
    let sign = "+-".contains(rest.first ?? " ") ? rest.popFirst() : nil
    // A sign may repeat the hemisphere, and must not gainsay it.
    let hasMinus = sign == "-"
    let isNegative = hemisphere?.isNegative ?? hasMinus
    guard sign == nil || hasMinus == isNegative,
      let size = Self.size(of: rest, needsMarks: hemisphere == nil),
      let number = JSONNumber((isNegative ? "-" : "") + size.literal)
    else { return nil }
    degrees = number
    axis = hemisphere?.axis
  }

  /// - Parameter needsMarks: Whether bare numbers, such as `3 22`, could be two coordinates.
  private static func size(of text: Substring, needsMarks: Bool) -> JSONNumber? {
    var rest = text.drop { $0 == " " }
    var parts: [JSONNumber] = []
    for allowed in marks where !rest.isEmpty {
      let digits = rest.prefix { "0123456789.,".contains($0) }
      let mark = rest[digits.endIndex...].prefix { $0 == " " || allowed.contains($0) }
      rest = rest[mark.endIndex...]
      guard digits.count(where: ".,".contains) <= 1, digits.last?.isNumber == true,
        let part = NumberSpelling(digits, custom: .decimalComma).number,
        parts.isEmpty || part < JSONNumber(60),
        rest.isEmpty || (part.int != nil && !(needsMarks && mark.trimmed.isEmpty))
      else { return nil }
      parts.append(part)
    }
    guard rest.isEmpty, parts.count > 1 else { return rest.isEmpty ? parts.first : nil }
    // Seven decimals are a centimetre.
    let sum = zip(parts, [1.0, 60, 3600]).reduce(0) { $0 + $1.0.double / $1.1 }
    return JSONNumber((sum * 1e7).rounded() / 1e7)
  }
}
