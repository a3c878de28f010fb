import SatchelCore

extension FormatSection {
  // Not translated: a cell reads the same for everyone.
  private static let months =
    "January February March April May June July August September October November December".split(
      separator: " ")
  private static let weekdays = "Thursday Friday Saturday Sunday Monday Tuesday Wednesday".split(
    separator: " ")

  var isTime: Bool { !has("y") && !has("d") && (has("h") || has("s")) }
  var isDate: Bool { !isTime && "ymd".contains(where: has) }

  /// Whether it shows a whole date, with its year last or with a time. Its order then depends on the
  /// computer, or would leave a reader in doubt, so `2027-03-04` stands for it.
  var isPlainDate: Bool {
    let first = pieces.first { $0 != .literal("") }
    if case .calendar("y", _) = first { return has("h") }
    guard case .calendar = first else { return has("h") }
    return has("h") || ("md".allSatisfy(has) && (has("y") || pieces.contains(.literal("b"))))
  }

  /// Names are in English.
  func text(ofDay day: CalendarDay) -> String {
    let texts = pieces.map { piece -> String in
      switch piece {
      case .calendar("y", let count): count > 2 ? day.year.padded(4) : (day.year % 100).padded(2)
      case .calendar("m", let count):
        count <= 2
          ? day.month.padded(count) : String(Self.months[day.month - 1].prefix(count == 3 ? 3 : 9))
      case .calendar("d", let count):
        count <= 2
          ? day.day.padded(count)
          : String(Self.weekdays[(day.daysSince1970 % 7 + 7) % 7].prefix(count == 3 ? 3 : 9))
      case .literal(let text): text
      case .point: "."
      case .comma: ","
      case .slash: "/"
      default: ""
      }
    }
    return texts.joined()
  }
}
