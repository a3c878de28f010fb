import SatchelCore

extension AnswerType {
  /// An answer from text as a person writes it. Nil if it does not fit, or could be two.
  func answer(typed text: String, _ clock: LocalClock) -> JSONValue? {
    let read: JSONValue? =
      switch self {
      case .text, .file: .string(text)
      case .choices: text.listedItems.json
      case .integer, .decimal: NumberSpelling(text).number.map(JSONValue.number)
      case .date: CalendarDay(typed: text)?.json
      case .time: .string(text.withPlainDigits)
      case .dateTime: .string(text.withPlainDigits.replacing(" ", with: "T", maxReplacements: 1))
      case .point: PositionSpelling.position(text)?.json
      case .line: Self.line(typed: text)
      }
    return read.flatMap { shaped($0, clock) }
  }

  /// One of a point's numbers under its key, or both coordinates if a pair was pasted. What does
  /// not fit stays text.
  static func partOfPoint(typed text: String, for key: String, _ custom: NumberCustom = .unknown)
    -> JSONObject
  {
    let axis = Coordinate.Axis(key: key)
    if axis != nil, let pair = PositionSpelling.pasted(text) { return pair }
    let number =
      axis.map { Coordinate(text, on: $0)?.degrees } ?? NumberSpelling(text, custom: custom).number
    return JSONObject(unique: [(key, number.map(JSONValue.number) ?? .string(text))])
  }

  private static func line(typed text: String) -> JSONValue? {
    let parts = text.split { $0 == ";" || $0.isNewline }.filter { !$0.trimmed.isEmpty }
    let points = parts.compactMap { PositionSpelling.position($0)?.json }
    return points.count == parts.count ? .array(points) : nil
  }
}
