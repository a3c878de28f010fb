import SatchelCore

/// A date, a time or both, as a spreadsheet spells them: the numbers, with no claim about their order.
struct SpeltMoment {
  private(set) var date: [Int] = []
  /// Which of those a month's name stood for.
  private(set) var namedMonth: Int?
  /// Since midnight.
  private(set) var seconds: Int?
  private var showsSeconds = false
  /// The first between the parts of its date.
  private var separator: Character?

  init?(_ given: String) {
    guard given.utf8.count <= 40 else { return nil }
    var text = given.lowercased()[...]
    if let colon = text.firstIndex(of: ":") {
      let hour =
        text[..<colon].lastIndex { !$0.isNumber }.map(text.index(after:)) ?? text.startIndex
      guard read(clock: text[hour...]) else { return nil }
      text = text[..<hour]
    }
    separator = text.first { !$0.isNumber && !$0.isLetter }
    for word in DateSpelling.words(in: text) where word != "t" {
      guard let number = Int(word) ?? DateSpelling.month(beginning: word) else { return nil }
      if Int(word) == nil { namedMonth = date.count }
      date.append(number)
    }
  }

  /// A fraction of a second and a zone are passed over.
  private mutating func read(clock: Substring) -> Bool {
    let parts = clock.prefix { $0.isNumber || $0 == ":" }.split(separator: ":").compactMap {
      Int8($0).map(Int.init)
    }
    guard (2...3).contains(parts.count),
      clock.allSatisfy({ $0.isNumber || $0.isWhitespace || ":.,+-zapm".contains($0) })
    else { return false }
    let hour = clock.contains("m") ? parts[0] % 12 + (clock.contains("p") ? 12 : 0) : parts[0]
    showsSeconds = parts.count == 3
    seconds = hour * 3600 + parts[1] * 60 + (showsSeconds ? parts[2] : 0)
    return true
  }

  /// As far as it shows that. A day with no time is at midnight.
  func showsTime(of written: Self) -> Bool {
    let time = written.seconds ?? 0
    guard let seconds else { return time == 0 }
    return seconds == (showsSeconds ? time : time - time % 60)
  }

  /// The orders in which it is that day. A month's name, or the year first, leaves no doubt.
  func orders(showing day: CalendarDay) -> Set<DateOrder> {
    func has(_ parts: Int...) -> Bool { date.elementsEqual(parts) { $0 == $1 || $0 == $1 % 100 } }
    let isDayFirst = has(day.day, day.month, day.year) && namedMonth.isNil(or: 1)
    let isMonthFirst = has(day.month, day.day, day.year) && namedMonth.isNil(or: 0)
    if date == [day.year, day.month, day.day] || (namedMonth != nil && (isDayFirst || isMonthFirst))
    {
      return [.dayFirst, .monthFirst]
    }
    return Set((isDayFirst ? [.dayFirst] : []) + (isMonthFirst ? [.monthFirst] : []))
  }

  /// Whether it is the date that a spreadsheet makes of text such as `3/4`, `1-2-27` or `MAR1`.
  func isMade(of written: Self, isHeldAsDate: Bool) -> Bool {
    let (own, given) = (date.map { $0 % 100 }, written.date.map { $0 % 100 })
    guard (2...3).contains(given.count), given.allSatisfy(own.contains) else { return false }
    let hasGainedYear = own.count > given.count && own.contains { $0 >= 20 }
    // A person who swaps the day and the month keeps the marks between them.
    let isRespelt =
      own.count == 3
      && (own == given || (separator != written.separator && own.sorted() == given.sorted()))
    return isHeldAsDate || namedMonth != nil || hasGainedYear || isRespelt
  }
}
