import SatchelCore
import SatchelFormat

/// A cell's value.
package enum TableValue: Sendable {
  /// As a format with types has it.
  package enum Typed {
    case empty
    case boolean(Bool)
    case number(JSONNumber)
    case day(CalendarDay)
    case time(LocalTime)
    /// Since midnight, on the clock where it was filled in.
    case timeOfDay(milliseconds: Int)
    case text(String)
  }

  case empty
  case answer(TableRow.Cell, AnswerKind)
  case link(String, to: String)

  package init(_ value: (some JSONRepresentable)?, as kind: AnswerKind = .text) {
    guard let json = value?.json, !json.isNull else {
      self = .empty
      return
    }
    self = .answer(TableRow.Cell(given: json, shown: json), kind)
  }

  package var json: JSONValue {
    switch self {
    case .empty: .null
    case .answer(let cell, _): cell.shown
    case .link(let text, _): .string(text)
    }
  }

  /// Text is taken for anything else only where the form says that it is.
  package var typed: Typed {
    switch (json, self) {
    case (.null, _): .empty
    case (.bool(let value), _): .boolean(value)
    case (.number(let number), _): .number(number)
    case (.string(let text), .answer(_, let kind)): Self.read(text, as: kind) ?? .text(text)
    default: .text(json.plainText)
    }
  }

  private static func read(_ text: String, as kind: AnswerKind) -> Typed? {
    switch kind {
    case .integer, .decimal: return JSONNumber(plain: text).map(Typed.number)
    case .date, .dateTime:
      return CalendarDay(text).map(Typed.day) ?? LocalTime(text).map(Typed.time)
    case .time:
      return LocalTime("1970-01-01T\(text)").map {
        .timeOfDay(milliseconds: $0.onWall.millisecondsSince1970)
      }
    case .unknown: return read(text, as: .decimal) ?? read(text, as: .dateTime)
    default: return nil
    }
  }
}
