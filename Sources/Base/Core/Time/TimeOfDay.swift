/// An RFC 3339 `full-time`, such as `14:30:00.25+03:00`.
struct TimeOfDay {
  /// From midnight UTC of the same calendar day, so an offset can make it negative.
  let milliseconds: Int

  init?(_ text: ArraySlice<UInt8>) {
    let text = Bytes(text)
    guard text.count >= 9, text[5] == UInt8(ascii: ":"), let local = Self.minutes(text[0..<5]),
      let second = Int(digits: text[6..<8])
    else { return nil }
    var zone = text[8...]
    var fraction = 0
    if zone.first == UInt8(ascii: ".") {
      let digits = zone.dropFirst().prefix(while: \.isDigit)
      guard !digits.isEmpty else { return nil }
      fraction = Int(digits: (digits + Bytes("00")).prefix(3)) ?? 0
      zone = zone.dropFirst(1 + digits.count)
    }
    guard let offset = Self.offset(zone) else { return nil }
    let utc = local - offset
    // A leap second exists only in the last minute of the day in UTC.
    guard second < 60 || (second == 60 && (utc + 1440) % 1440 == 1439) else { return nil }
    milliseconds = (utc * 60 + second) * 1000 + fraction
  }

  static func offset(_ zone: ArraySlice<UInt8>) -> Int? {
    if zone == [UInt8(ascii: "Z")] || zone == [UInt8(ascii: "z")] { return 0 }
    guard zone.first == UInt8(ascii: "+") || zone.first == UInt8(ascii: "-") else { return nil }
    return minutes(zone.dropFirst()).map { zone.first == UInt8(ascii: "-") ? -$0 : $0 }
  }

  private static func minutes(_ text: ArraySlice<UInt8>) -> Int? {
    guard text.count == 5, text[text.startIndex + 2] == UInt8(ascii: ":"),
      let hour = Int(digits: text.prefix(2)),
      let minute = Int(digits: text.suffix(2)), hour < 24, minute < 60
    else { return nil }
    return hour * 60 + minute
  }
}
