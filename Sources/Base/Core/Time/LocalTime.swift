/// A time as a wall clock somewhere showed it: `2027-03-04T14:30:00.000+03:00`.
package struct LocalTime: Hashable, Sendable, JSONText {
  package static var spelling: String { tr("a time such as 2027-03-04T14:30:00.000+03:00") }

  package let instant: Timestamp
  /// How far that clock is ahead of UTC.
  package let offsetMinutes: Int

  package init(_ instant: Timestamp, offsetMinutes: Int) {
    self.instant = instant
    self.offsetMinutes = offsetMinutes
  }

  /// Reads an RFC 3339 `date-time`.
  package init?(_ text: String) {
    guard let instant = Timestamp(text) else { return nil }
    self.init(instant, offsetMinutes: TimeOfDay.offset(Bytes(text).suffix(6)) ?? 0)
  }

  /// What the clock showed, as if that were UTC.
  package var onWall: Timestamp {
    Timestamp(milliseconds: instant.millisecondsSince1970 + offsetMinutes * 60_000)
  }

  package var description: String {
    let wall = onWall.millisecondsSince1970
    let seconds = onWall.description.dropLast()
    let fraction = ((wall % 1000 + 1000) % 1000).padded(3)
    let (hours, minutes) = abs(offsetMinutes).quotientAndRemainder(dividingBy: 60)
    let zone = "\(offsetMinutes < 0 ? "-" : "+")\(hours.padded(2)):\(minutes.padded(2))"
    return "\(seconds).\(fraction)\(offsetMinutes == 0 ? "Z" : zone)"
  }
}

extension JSONValue {
  /// The offset from UTC, in minutes, with which the first time among these answers was written.
  package var firstZoneOffset: Int? {
    switch self {
    case .array(let items): return items.lazy.compactMap(\.firstZoneOffset).first { _ in true }
    case .object(let object):
      return object.members.lazy.compactMap(\.value.firstZoneOffset).first { _ in true }
    case .string(let text)
    where (9...35).contains(text.utf8.count) && text.utf8.contains(UInt8(ascii: ":")):
      return (LocalTime(text) ?? LocalTime("1970-01-01T\(text)"))?.offsetMinutes
    default: return nil
    }
  }
}
