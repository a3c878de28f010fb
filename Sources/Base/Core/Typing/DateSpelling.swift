/// The days that a date, as a person typed it, could mean.
package struct DateSpelling {
  /// The two are the same unless the order matters, and both nil if it is no date.
  package let dayFirst: CalendarDay?
  package let monthFirst: CalendarDay?

  // Not translated: these are read, and never shown.
  /// In English, French, Spanish, Portuguese and Swahili.
  private static let months = [
    "january february march april may june july august september october november december",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari machi aprili mei juni julai agosti septemba oktoba novemba desemba",
  ].map { $0.split(separator: " ") }
  private static let weekdays = "monday tuesday wednesday thursday friday saturday sunday".split(
    separator: " ")
  private static let fillers: Set<Substring> = ["st", "nd", "rd", "th", "of", "er", "de"]

  /// - Parameter isMonthFirst: What the person has stated of the order, if anything.
  package init(_ typed: String, isMonthFirst: Bool? = nil) {
    let text = Self.withoutTime(typed.withPlainDigits.lowercased())
    var numbers: [Substring] = []
    var month = Int?.none
    var isValid = true
    for word in Self.words(in: text) {
      if word.utf8.allSatisfy(\.isDigit) {
        numbers.append(word)
      } else if month == nil, let named = Self.month(beginning: word) {
        month = named
      } else if !Self.fillers.contains(word),
        word.count < 3 || !Self.weekdays.contains(where: { $0.hasPrefix(word) })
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
      isMonthFirst == nil && month == nil && !text.contains(".") && numbers.count == 3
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
      startsWithYear || month != nil || (text.contains(".") && isMonthFirst != true)
      ? dayFirst : Self.day(numbers[2], numbers[0], numbers[1])
  }

  /// The day, if it can be only one.
  package var certain: CalendarDay? { isAmbiguous ? nil : dayFirst ?? monthFirst }
  package var isAmbiguous: Bool { dayFirst != nil && monthFirst != nil && dayFirst != monthFirst }

  package static func month(beginning word: Substring) -> Int? {
    let found = Set(months.flatMap { names in names.indices.filter { names[$0].hasPrefix(word) } })
    return word.count >= 3 && found.count == 1 ? found.first.map { $0 + 1 } : nil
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
  package static func words(in text: Substring) -> [Substring] {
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

extension CalendarDay {
  /// A day as a person typed it. Nil if it is none, or could be two.
  package init?(typed text: String) {
    guard let day = CalendarDay(text) ?? DateSpelling(text).certain else { return nil }
    self = day
  }
}
