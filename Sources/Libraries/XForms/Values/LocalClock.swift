import SatchelCore

/// Dates and times in the zone where a report is filled in. Each is milliseconds since 1970.
struct LocalClock {
  static let dayLength = 86_400_000

  let now: Int
  /// How many minutes the zone is ahead of UTC at an instant.
  private let zone: (Timestamp) -> Int

  /// - Parameter zone: By default the time's own offset holds all year.
  init(at time: LocalTime, in zone: ((Timestamp) -> Int)? = nil) {
    now = time.instant.millisecondsSince1970
    self.zone = zone ?? { _ in time.offsetMinutes }
  }

  init(_ context: FillingContext) { self.init(at: context.now, in: context.zone) }

  private func offset(at date: Int) -> Int { zone(Timestamp(milliseconds: date)) * 60_000 }
  private func wallTime(at date: Int) -> Int { date + offset(at: date) }

  /// When the zone's clocks show this. An hour that summer time skips is taken as the next.
  private func date(atWallTime wall: Int) -> Int {
    let (before, after) = (
      wall - offset(at: wall - Self.dayLength), wall - offset(at: wall + Self.dayLength)
    )
    return wallTime(at: after) == wall ? after : before
  }

  /// Whole days since 1970, which is what a date is as a number.
  func days(to date: Int) -> Int { (wallTime(at: date) - timeOfDay(date)) / Self.dayLength }
  func fractionalDays(to date: Int) -> Double {
    Double(wallTime(at: date)) / Double(Self.dayLength)
  }
  func midnight(onDay days: Int) -> Int { date(atWallTime: days * Self.dayLength) }
  func midnight(before date: Int) -> Int { midnight(onDay: days(to: date)) }

  func timeOfDay(_ date: Int) -> Int {
    (wallTime(at: date) % Self.dayLength + Self.dayLength) % Self.dayLength
  }

  func day(of date: Int) -> CalendarDay { CalendarDay(daysSince1970: days(to: date)) }

  /// `2027-03-04T14:30:00.000+03:00`.
  func dateTimeText(_ date: Int) -> String {
    LocalTime(Timestamp(milliseconds: date), offsetMinutes: offset(at: date) / 60_000).description
  }

  func timeText(_ date: Int) -> String { String(dateTimeText(date).drop { $0 != "T" }.dropFirst()) }

  /// The clock of the zone that a time names, or this one if it names none.
  func inZone(of text: String) -> Self {
    let zone = text.trimmed.drop { $0 != ":" }.drop { !"Z+-".contains($0) }
    guard let time = LocalTime("1970-01-01T00:00:00\(zone)\(zone.count == 3 ? ":00" : "")") else {
      return self
    }
    return Self(at: LocalTime(Timestamp(milliseconds: now), offsetMinutes: time.offsetMinutes))
  }

  /// Reads a day, with or without a time and a zone.
  func date(from text: String) -> Int? {
    let halves = text.trimmed.split(separator: "T", maxSplits: 1)
    let numbers = halves.first?.split(separator: "-").map { Int(digits: $0.utf8) ?? -1 } ?? []
    guard numbers.count == 3,
      let day = CalendarDay(year: numbers[0], month: numbers[1], day: numbers[2])
    else { return nil }
    return halves.count == 1
      ? midnight(onDay: day.daysSince1970) : date(at: halves[1], onDay: day.daysSince1970)
  }

  /// Reads a time, as one of today.
  func time(from text: String) -> Int? {
    date(at: text.trimmed[...], onDay: days(to: now))
  }

  /// Seconds and the zone may be left out, and so may the zone's minutes.
  private func date(at text: Substring, onDay days: Int) -> Int? {
    let time = text.prefix { !"Z+-".contains($0) }
    let zone = text.dropFirst(time.count)
    let seconds = time.count == 5 ? ":00" : ""
    let fullZone = zone.isEmpty ? "Z" : zone.count == 3 ? zone + ":00" : zone
    guard let utc = Timestamp("1970-01-01T\(time)\(seconds)\(fullZone)") else { return nil }
    let written = days * Self.dayLength + utc.millisecondsSince1970
    return zone.isEmpty ? date(atWallTime: written) : written
  }

  /// As `format-date()` does it. The names of months and days are English.
  func format(_ date: Int, as pattern: String) throws -> String {
    var text = ""
    var rest = pattern[...]
    while let character = rest.popFirst() {
      text += character == "%" ? try part(rest.popFirst(), of: date) : String(character)
    }
    return text
  }

  private func part(_ letter: Character?, of date: Int) throws -> String {
    // Not translated: these go into answers.
    let months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(separator: " ")
    let weekdays = "Mon Tue Wed Thu Fri Sat Sun".split(separator: " ")
    let day = day(of: date)
    let time = timeOfDay(date)
    // 1970 began on a Thursday.
    let weekday = ((day.daysSince1970 + 3) % 7 + 7) % 7
    switch letter {
    case "%": return "%"
    case "Y": return day.year.padded(4)
    case "y": return (day.year % 100).padded(2)
    case "m": return day.month.padded(2)
    case "n": return String(day.month)
    case "b": return String(months[day.month - 1])
    case "d": return day.day.padded(2)
    case "e": return String(day.day)
    case "a": return String(weekdays[weekday])
    case "H": return (time / 3_600_000).padded(2)
    case "h": return String(time / 3_600_000)
    case "M": return (time / 60_000 % 60).padded(2)
    case "S": return (time / 1000 % 60).padded(2)
    case "3": return (time % 1000).padded(3)
    case "W":
      // A week belongs to the year that has its Thursday.
      let thursday = CalendarDay(daysSince1970: day.daysSince1970 - weekday + 3)
      let newYear = CalendarDay(year: thursday.year, month: 1, day: 1) ?? thursday
      return String((thursday.daysSince1970 - newYear.daysSince1970) / 7 + 1)
    default:
      throw SatchelError.invalid(
        tr("a date has no format \("%" + (letter.map(String.init) ?? ""))"))
    }
  }
}
