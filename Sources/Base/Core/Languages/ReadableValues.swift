extension CalendarDay {
  /// `2027-03-04`, or as the reader writes it.
  package var readable: String {
    guard Reader.current != nil else { return description }
    let months = [
      tr("Jan"), tr("Feb"), tr("Mar"), tr("Apr"), tr("May"), tr("Jun"), tr("Jul"), tr("Aug"),
      tr("Sep"), tr("Oct"), tr("Nov"), tr("Dec"),
    ]
    return tr("\(day) \(months[month - 1]) \(year)", context: "day, month and year")
  }
}

extension Timestamp {
  /// `2027-03-04 14:30 UTC`, or as the reader writes it, by their clock.
  package var readable: String {
    guard Reader.current != nil else { return "\(day) \(clock) UTC" }
    return tr("\(onReadersClock.day), \(onReadersClock.clock)", context: "date and time")
  }

  /// The day that it was for the reader.
  package var readableDay: String { onReadersClock.day.readable }

  /// When a day begins for the reader.
  package init(startOfReaders day: CalendarDay) {
    let start = Timestamp(startOf: day)
    self.init(milliseconds: start.millisecondsSince1970 - start.readersOffset)
  }

  private var onReadersClock: Self { Self(milliseconds: millisecondsSince1970 + readersOffset) }
  private var readersOffset: Int { (Reader.current?.zoneOffset(self) ?? 0) * 60_000 }
}

extension JSONValue {
  /// A number, a yes or no, or a day, as the reader writes it. Nil for any other answer.
  package var readable: String? {
    if let bool { return bool ? tr("Yes") : tr("No") }
    if let literal = number?.literal {
      return literal.utf8.contains(UInt8(ascii: "."))
        ? literal.replacing(".", with: String.decimalSign) : literal
    }
    return string.flatMap { CalendarDay($0) }?.readable
  }
}

extension String {
  static var decimalSign: String { tr(".", context: "the sign before decimals") }
  static var thousandsSign: String { tr(",", context: "the sign between thousands") }
}
