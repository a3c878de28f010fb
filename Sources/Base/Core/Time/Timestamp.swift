/// What some clock said. It is shown and recorded, and never decides order or validity.
public struct Timestamp: Hashable, Comparable, Sendable, CustomStringConvertible {
  private static let dayLength = 86_400_000

  /// The milliseconds since the start of 1970, in UTC.
  public let millisecondsSince1970: Int

  package init(milliseconds: Int) { self.millisecondsSince1970 = milliseconds }

  package init(startOf day: CalendarDay) {
    millisecondsSince1970 = day.daysSince1970 * Self.dayLength
  }

  /// Reads an RFC 3339 `date-time`.
  package init?(_ text: String) {
    guard text.utf8.count > 11 else { return nil }
    let bytes = Bytes(text)
    guard bytes[10] == UInt8(ascii: "T") || bytes[10] == UInt8(ascii: "t"),
      let day = CalendarDay(Bytes(bytes[..<10]).text), let time = TimeOfDay(bytes[11...])
    else { return nil }
    millisecondsSince1970 = day.daysSince1970 * Self.dayLength + time.milliseconds
  }

  package var day: CalendarDay {
    CalendarDay(daysSince1970: (millisecondsSince1970 - sinceMidnight) / Self.dayLength)
  }

  package func adding(days: Int) -> Self {
    Self(milliseconds: millisecondsSince1970 + days * Self.dayLength)
  }

  package func wholeDays(since earlier: Self) -> Int {
    (millisecondsSince1970 - earlier.millisecondsSince1970) / Self.dayLength
  }

  /// RFC 3339 in UTC, to the second.
  public var description: String { "\(day)T\(clock):\((sinceMidnight / 1000 % 60).padded(2))Z" }

  /// Orders times from earlier to later.
  public static func < (left: Self, right: Self) -> Bool {
    left.millisecondsSince1970 < right.millisecondsSince1970
  }

  private var sinceMidnight: Int {
    (millisecondsSince1970 % Self.dayLength + Self.dayLength) % Self.dayLength
  }

  var clock: String {
    "\((sinceMidnight / 3_600_000).padded(2)):\((sinceMidnight / 60_000 % 60).padded(2))"
  }
}

extension Timestamp: JSONText {
  package static var spelling: String { tr("a time such as 2027-03-04T14:30:00Z") }
}
