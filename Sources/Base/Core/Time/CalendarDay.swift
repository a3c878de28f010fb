internal import CCalendar

/// A day of the Gregorian calendar, with no time zone. As text it is `2027-03-04`.
public struct CalendarDay: Hashable, Comparable, Sendable, CustomStringConvertible {
  /// The year, from 0 to 9999.
  public let year: Int
  /// The month, from 1.
  public let month: Int
  /// The day of the month, from 1.
  public let day: Int
  package let daysSince1970: Int

  private static let range =
    satchel_days_since_1970(0, 1, 1)...satchel_days_since_1970(9999, 12, 31)

  /// Makes a day, or nil if the calendar has no such day.
  public init?(year: Int, month: Int, day: Int) {
    guard (0...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else {
      return nil
    }
    self.init(daysSince1970: satchel_days_since_1970(Int32(year), Int32(month), Int32(day)))
    // A day that its month lacks has carried over into the next.
    guard self.day == day else { return nil }
  }

  /// Reads a day such as `2027-03-04`.
  public init?(_ text: String) {
    guard text.utf8.count == 10 else { return nil }
    let bytes = Bytes(text)
    guard bytes[4] == UInt8(ascii: "-"), bytes[7] == UInt8(ascii: "-"),
      let year = Int(digits: bytes[0..<4]),
      let month = Int(digits: bytes[5..<7]), let day = Int(digits: bytes[8..<10])
    else { return nil }
    self.init(year: year, month: month, day: day)
  }

  /// Days outside the years 0 to 9999 become the nearest day inside them.
  package init(daysSince1970: Int) {
    let days = min(max(daysSince1970, Self.range.lowerBound), Self.range.upperBound)
    let date = satchel_date_of(days)
    self.daysSince1970 = days
    year = date.year
    month = date.month
    day = date.day
  }

  /// The one that its week begins with. 1970 began on a Thursday.
  package var monday: Self { adding(days: -(((daysSince1970 + 3) % 7 + 7) % 7)) }

  package func adding(days: Int) -> Self { Self(daysSince1970: daysSince1970 + days) }

  /// The day as `2027-03-04`.
  public var description: String { "\(year.padded(4))-\(month.padded(2))-\(day.padded(2))" }

  /// Orders days from earlier to later.
  public static func < (left: Self, right: Self) -> Bool {
    left.daysSince1970 < right.daysSince1970
  }
}

extension CalendarDay: JSONText {
  package static var spelling: String { tr("a date such as 2027-03-04") }
}
