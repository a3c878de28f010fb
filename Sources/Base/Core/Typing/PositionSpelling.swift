/// A whole position as people type or paste one.
package enum PositionSpelling {
  /// The keys of a position's numbers, in ODK's order.
  package static let keys = ["lat", "lon", "altitude", "accuracy"]
  private static let longest = 200

  /// A pair, or as ODK writes it: `-3.37 36.68 1400 5`.
  package static func position(_ typed: some StringProtocol) -> JSONObject? {
    guard let text = bare(typed) else { return nil }
    let words = text.split(whereSeparator: \.isWhitespace)
    let numbers = words.compactMap { NumberSpelling($0, custom: .decimalComma).number }
    let isODKs = numbers.count == words.count && (3...4).contains(numbers.count)
    return (isODKs ? numbers : pair(in: text)).map(object)
  }

  /// A pair that was given where one coordinate was asked for. Whole numbers could be degrees and
  /// minutes, and so are not taken.
  package static func pasted(_ typed: String) -> JSONObject? {
    guard let numbers = bare(typed).flatMap(pair), numbers.allSatisfy({ $0.int == nil }) else {
      return nil
    }
    return object(numbers)
  }

  private static func bare(_ typed: some StringProtocol) -> String? {
    guard typed.utf8.count <= longest else { return nil }
    return typed.withPlainDigits.trimmingPrefix("geo:").filter { !"()".contains($0) }.trimmed
  }

  /// A comma can part the two or be a decimal mark, so every place is tried, and one reading must remain.
  private static func pair(in text: String) -> [JSONNumber]? {
    guard Coordinate(text) == nil else { return nil }
    var readings = Set<[JSONNumber]>()
    for gap in text.indices where ",;/".contains(text[gap]) || text[gap].isWhitespace {
      guard let first = Coordinate(text[..<gap]), let second = Coordinate(text[gap...].dropFirst()),
        first.axis == nil || first.axis != second.axis
      else { continue }
      let isSwapped = first.axis == .longitude || second.axis == .latitude
      readings.insert(
        isSwapped ? [second.degrees, first.degrees] : [first.degrees, second.degrees])
    }
    return readings.count == 1 ? readings.first : nil
  }

  private static func object(_ numbers: [JSONNumber]) -> JSONObject {
    JSONObject(unique: zip(keys, numbers).map { ($0, .number($1)) })
  }
}
