import SatchelCore
import SatchelFormat
import SatchelPlatform

/// A cell's value, with its type.
enum TableValue {
  case empty
  case json(JSONValue)
  case day(CalendarDay)
  case time(Timestamp)
  case link(String, to: String)

  var json: JSONValue {
    switch self {
    case .empty: .null
    case .json(let value): value
    case .day(let day): day.json
    case .time(let time): time.json
    case .link(let text, _): text.json
    }
  }
}
