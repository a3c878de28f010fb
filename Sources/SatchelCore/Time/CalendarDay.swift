/// A day of the Gregorian calendar, with no time zone. As text it is `2027-03-04`.
public struct CalendarDay: Hashable, Comparable, Sendable, CustomStringConvertible {
  /// The year, from 0 to 9999.
  public let year: Int
  /// The month, from 1.
  public let month: Int
  /// The day of the month, from 1.
  public let day: Int

  /// Makes a day, or nil if the calendar has no such day.
  public init?(year: Int, month: Int, day: Int) {
    guard (0...9999).contains(year), (1...12).contains(month),
      (1...Self.length(ofMonth: month, in: year)).contains(day)
    else { return nil }
    (self.year, self.month, self.day) = (year, month, day)
  }

  /// Reads a day such as `2027-03-04`.
  public init?(_ text: String) {
    let bytes = Bytes(text)
    guard bytes.count == 10, bytes[4] == 45, bytes[7] == 45, let year = Int(digits: bytes[0..<4]),
      let month = Int(digits: bytes[5..<7]), let day = Int(digits: bytes[8..<10])
    else { return nil }
    self.init(year: year, month: month, day: day)
  }

  /// Days outside the years 0 to 9999 become the nearest day inside them.
  package init(daysSince1970: Int) {
    let days = min(
      max(daysSince1970 + Self.daysBefore(year: 1970), 0), Self.daysBefore(year: 10000) - 1)
    var year = days / 366
    while Self.daysBefore(year: year + 1) <= days { year += 1 }
    var (month, rest) = (1, days - Self.daysBefore(year: year))
    while rest >= Self.length(ofMonth: month, in: year) {
      rest -= Self.length(ofMonth: month, in: year)
      month += 1
    }
    (self.year, self.month, day) = (year, month, rest + 1)
  }

  package var daysSince1970: Int {
    let inYear = (1..<month).reduce(day - 1) { $0 + Self.length(ofMonth: $1, in: year) }
    return Self.daysBefore(year: year) - Self.daysBefore(year: 1970) + inYear
  }

  /// The day as `2027-03-04`.
  public var description: String { "\(year.padded(4))-\(month.padded(2))-\(day.padded(2))" }

  /// Orders days from earlier to later.
  public static func < (left: Self, right: Self) -> Bool {
    (left.year, left.month, left.day) < (right.year, right.month, right.day)
  }

  private static func daysBefore(year: Int) -> Int {
    365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400
  }

  private static func length(ofMonth month: Int, in year: Int) -> Int {
    if month == 2 { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28 }
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31
  }
}

extension CalendarDay: JSONText {
  package static let spelling = "a date such as 2027-03-04"
}
