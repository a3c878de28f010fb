import SatchelCore

/// How to read a date such as 03/04/2027.
public enum DateOrder: String, Sendable {
  /// The third of April.
  case dayFirst = "dmy"
  /// The fourth of March.
  case monthFirst = "mdy"
}

/// The days that a date, as a person typed it, could mean.
struct DateSpelling {
  /// The two are the same unless the order matters, and both nil if it is no date.
  let dayFirst: CalendarDay?
  let monthFirst: CalendarDay?

  private static let months =
    "january february march april may june july august september october november december".split(
      separator: " ")
  private static let fillers = "monday tuesday wednesday thursday friday saturday sunday".split(
    separator: " ")

  /// - Parameter given: The order that the person has stated, if any.
  init(_ typed: String, given: DateOrder?) {
    let text = Self.withoutTime(typed.lowercased())
    var numbers: [Substring] = []
    var month = Int?.none
    var isValid = true
    for word in Self.words(in: text) {
      if word.utf8.allSatisfy(\.isDigit) {
        numbers.append(word)
      } else if word.count >= 3, month == nil,
        let index = Self.months.firstIndex(where: { $0.hasPrefix(word) })
      {
        month = index + 1
      } else if !["st", "nd", "rd", "th", "of"].contains(word),
        word.count < 3 || !Self.fillers.contains(where: { $0.hasPrefix(word) })
      {
        isValid = false
      }
    }
    if month == nil, numbers.count == 1, numbers[0].count == 8 {
      numbers = [numbers[0].prefix(4), numbers[0].dropFirst(4).prefix(2), numbers[0].suffix(2)]
    }
    if let month, numbers.count == 2 {
      numbers.insert(Substring(String(month)), at: 1)
    } else if month != nil {
      isValid = false
    }
    // 27-03-21 could as well have its year first.
    let hasDoubtfulYear =
      given == nil && month == nil && !text.contains(".") && numbers.count == 3
      && numbers[2].count == 2 && Self.day(numbers[0], numbers[1], numbers[2]) != nil
    guard isValid, numbers.count == 3, !hasDoubtfulYear || numbers[0].count == 4 else {
      dayFirst = nil
      monthFirst = nil
      return
    }
    let startsWithYear = numbers[0].count == 4
    dayFirst =
      startsWithYear
      ? Self.day(numbers[0], numbers[1], numbers[2]) : Self.day(numbers[2], numbers[1], numbers[0])
    // With dots, as with a month's name or the year first, there is only one custom.
    monthFirst =
      startsWithYear || month != nil || (text.contains(".") && given != .monthFirst)
      ? dayFirst : Self.day(numbers[2], numbers[0], numbers[1])
  }

  /// The order that this date proves, if it makes sense in only one.
  var provenOrder: DateOrder? {
    (dayFirst == nil) == (monthFirst == nil) ? nil : dayFirst == nil ? .monthFirst : .dayFirst
  }

  private static func day(_ year: Substring, _ month: Substring, _ day: Substring) -> CalendarDay? {
    guard var number = Int(year), let month = Int(month), let day = Int(day) else { return nil }
    // A short year that would lie in the past is more likely a day, with the year written first.
    if year.count == 2, (20..<70).contains(number) { number += 2000 }
    return number >= 1900 ? CalendarDay(year: number, month: month, day: day) : nil
  }

  private static func withoutTime(_ text: String) -> Substring {
    guard let colon = text.firstIndex(of: ":"),
      let gap = text[..<colon].lastIndex(where: { !$0.isNumber }),
      text[gap].isWhitespace || text[gap] == "t"
    else { return text[...] }
    return text[..<gap]
  }

  /// Runs of digits and runs of letters.
  private static func words(in text: Substring) -> [Substring] {
    var words: [Substring] = []
    var rest = text
    while let first = rest.first {
      let word = rest.prefix { first.isNumber ? $0.isNumber : $0.isLetter }
      if !word.isEmpty { words.append(word) }
      rest = rest.dropFirst(max(1, word.count))
    }
    return words
  }
}
