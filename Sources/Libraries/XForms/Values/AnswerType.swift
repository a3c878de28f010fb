import SatchelCore

/// The type of a node, which says how its answer stands in a report.
enum AnswerType: Sendable {
  case text, integer, decimal, date, time, dateTime, point, line, file
  /// Several choices. In a report they are a list, and to an expression text with spaces.
  case choices

  init(named name: String) {
    let types: [String: Self] = [
      "int": .integer, "integer": .integer, "long": .integer, "decimal": .decimal,
      "double": .decimal, "float": .decimal, "date": .date, "time": .time, "dateTime": .dateTime,
      "geopoint": .point, "geotrace": .line, "geoshape": .line, "binary": .file,
    ]
    self = types[name.withoutPrefix] ?? .text
  }

  /// An answer in its proper shape, however it was given. Nil if it does not fit.
  func shaped(_ given: JSONValue, _ clock: LocalClock) -> JSONValue? {
    switch (self, given) {
    case (.text, .string), (.file, .string): return given
    case (.integer, .number(let number)): return number.isInteger ? given : nil
    case (.decimal, .number): return given
    case (.text, .number), (.text, .bool), (.choices, .number): return shaped("\(given)", clock)
    case (.point, .object): return GeoPoint(json: given) == nil ? nil : given
    case (.line, .array(let points)):
      return points.allSatisfy { GeoPoint(json: $0) != nil } ? given : nil
    case (.choices, .array(let items)) where Self.areDistinctNames(items): return given
    case (.choices, .array(let items)):
      guard items.allSatisfy({ $0.string != nil || $0.number != nil }) else { return nil }
      return shaped(items.map { $0.string ?? $0.description }.joined(separator: " "), clock)
    case (_, .string(let text)): return shaped(text, clock)
    default: return nil
    }
  }

  /// Whether a short list of choices is in shape already, as nearly all are.
  private static func areDistinctNames(_ items: [JSONValue]) -> Bool {
    let mostCompared = 8
    return items.count <= mostCompared
      && items.indices.allSatisfy { index in
        guard case .string(let name) = items[index], !name.isEmpty else { return false }
        return !name.utf8.contains(UInt8(ascii: " "))
          && !items[..<index].contains { $0.string == name }
      }
  }

  /// The same, from text as ODK writes it.
  func shaped(_ text: String, _ clock: LocalClock) -> JSONValue? {
    switch self {
    case .text, .file: return .string(text)
    case .integer, .decimal:
      return JSONNumber(text.trimmed).flatMap { shaped(.number($0), clock) }
    case .date: return CalendarDay(text.trimmed)?.json
    case .time:
      if Timestamp("1970-01-01T\(text)") != nil { return .string(text) }
      let clock = clock.inZone(of: text)
      return clock.time(from: text).map { .string(clock.timeText($0)) }
    case .dateTime:
      if Timestamp(text) != nil { return .string(text) }
      let clock = clock.inZone(of: text)
      return clock.date(from: text).map { .string(clock.dateTimeText($0)) }
    case .point: return GeoPoint(text: text)?.json
    case .line: return GeoPoint.line(in: text).map { .array($0.map(\.json)) }
    case .choices:
      var seen = Set<String>()
      return text.words.filter { seen.insert($0).inserted }.json
    }
  }

  /// What an expression sees of an answer. One that does not fit is plain text.
  func value(of answer: JSONValue, _ clock: LocalClock) -> Value {
    switch (self, answer) {
    case (.integer, .number(let number)), (.decimal, .number(let number)): .number(number.double)
    case (.date, .string(let text)), (.dateTime, .string(let text)):
      clock.date(from: text).map(Value.date) ?? .text(text)
    case (.time, .string(let text)): clock.time(from: text).map(Value.date) ?? .text(text)
    case (.line, .array(let points)): .text(points.map(Self.text).joined(separator: "; "))
    default: .text(Self.text(of: answer))
    }
  }

  /// An answer as ODK writes it.
  static func text(of answer: JSONValue) -> String {
    if case .string(let text) = answer { return text }
    if let items = answer.array {
      return items.map(text).joined(separator: items.first?.object == nil ? " " : ";")
    }
    return answer.object == nil
      ? answer.plainText : GeoPoint(json: answer)?.text ?? ""
  }

  /// A calculation's result as a node of this type holds it.
  func holding(_ result: Value, _ clock: LocalClock) -> Value {
    switch result {
    case .number(let number) where number.isNaN: .empty
    case .number(let number) where self == .integer: .number(Double(number.javaInt))
    case .number(let number) where (number - number.rounded(.towardZero)).magnitude < 1e-9:
      .number(number.rounded(.towardZero))
    case .date(let date) where self == .date: .date(clock.midnight(before: date))
    default: result
    }
  }

  /// What a node holds, as an answer. Nil if it is empty.
  func answer(for value: Value, _ clock: LocalClock) -> JSONValue? {
    let text =
      switch value {
      case .text(let text): text
      case .boolean(let flag): flag ? "1" : "0"
      case .number(let number): Int(exactly: number).map(String.init) ?? number.javaText
      case .date(let date) where self == .date: clock.day(of: date).description
      case .date(let date): self == .time ? clock.timeText(date) : clock.dateTimeText(date)
      case .nodes: ""
      }
    return text.isEmpty ? nil : shaped(text, clock) ?? .string(text)
  }

  /// What is said of an answer that does not fit.
  var demand: String {
    switch self {
    case .text, .file: tr("must be text")
    case .integer: tr("must be a whole number")
    case .decimal: tr("must be a number, such as 2.5")
    case .date: tr("must be a date such as 2027-03-04")
    case .time: tr("must be a time such as 14:30")
    case .dateTime: tr("must be a date and time such as 2027-03-04T14:30")
    case .point: tr("must have a latitude from -90 to 90 and a longitude from -180 to 180")
    case .line: tr("must be a list of points, each with a latitude and a longitude")
    case .choices: tr("must be a list of choices")
    }
  }
}

extension String {
  /// Its parts between spaces.
  var words: [String] { utf8.split(separator: UInt8(ascii: " ")).map { Bytes($0).text } }
}
