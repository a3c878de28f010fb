import SatchelCore
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct CalendarTests {
  /// The numbers are those of `date -u -d DAY +%s`, in days.
  @Test(arguments: [
    ("0000-01-01", -719_528), ("1582-10-10", -141_432), ("1969-12-31", -1), ("1970-01-01", 0),
    ("2000-02-29", 11_016), ("2038-01-20", 24_856), ("9999-12-31", 2_932_896),
  ])
  func daysAreCountedInTheGregorianCalendar(text: String, days: Int) {
    #expect(CalendarDay(text)?.daysSince1970 == days)
    #expect(CalendarDay(daysSince1970: days).description == text)
  }

  @Test(arguments: [
    "1500-02-29", "2100-02-29", "2027-04-31", "2027-13-01", "2027-00-10", "2027-01-00",
  ])
  func aDayThatTheCalendarLacksIsRefused(text: String) { #expect(CalendarDay(text) == nil) }

  @Test func aClockBeyondTheCalendarShowsItsNearestDay() {
    #expect(CalendarDay(daysSince1970: .max).description == "9999-12-31")
    #expect(CalendarDay(daysSince1970: .min).description == "0000-01-01")
  }
}
