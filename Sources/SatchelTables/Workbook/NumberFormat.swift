import SatchelCore

/// How a workbook shows a number, as far as that changes what it means.
enum NumberFormat {
  case general, date, time, duration, percent
  /// At least this many decimals, so that `1.10` stays so. No digit is ever rounded away.
  case decimals(Int)
  /// Such as `00000` or `000-000`, which give an ID its leading zeros.
  case digits(String)

  /// Days from the start of a workbook's calendar to 1970.
  static let daysTo1970 = 25_569

  /// Whether it shows a number, and no date or time.
  var isForNumbers: Bool {
    switch self {
    case .date, .time, .duration: false
    default: true
    }
  }

  init(id: Int, code: String?) {
    guard let code else {
      let isTime = (18...21).contains(id) || (45...47).contains(id)
      let isDate = [14...17, 22...22, 27...36, 50...58].contains { $0.contains(id) }
      self =
        isTime
        ? .time
        : isDate ? .date : (9...10).contains(id) ? .percent : id == 2 ? .decimals(2) : .general
      if id == 46 { self = .duration }
      return
    }
    // Quoted text and bracketed colours or locales may hold any letter.
    var bare = ""
    var closer = Character?.none
    for character in code.lowercased().prefix(while: { $0 != ";" }) {
      if closer != nil {
        if character == closer || closer == "\\" { closer = nil }
      } else if let end = ["\"": "\"", "[": "]", "\\": "\\"][character] as Character? {
        closer = end
      } else {
        bare.append(character)
      }
    }
    let mask = code.filter { $0 != "\\" && $0 != "\"" }
    if code.lowercased().hasPrefix("[h") {
      self = .duration
    } else if bare.hasPrefix("0."), bare.dropFirst(2).allSatisfy({ $0 == "0" }) {
      self = .decimals(bare.count - 2)
    } else if bare.contains("y") || bare.contains("d") {
      self = .date
    } else if bare.contains("h") || bare.contains("s") {
      self = .time
    } else if bare.contains("%") {
      self = .percent
    } else {
      let places = bare.count { $0 == "0" }
      self =
        places > 0 && places == mask.count { $0 == "0" } && !mask.contains { "[;".contains($0) }
          && bare.allSatisfy { "0- ".contains($0) } ? .digits(mask) : .general
    }
  }

  func text(for stored: String, countsFrom1904: Bool) -> String {
    guard let value = Double(stored), value.isFinite else { return stored }
    switch self {
    case .date, .time:
      guard (0..<3_000_000).contains(value) else { return Self.plain(value, stored: stored) }
      let days = value + (countsFrom1904 ? 1462 : 0) - Double(Self.daysTo1970)
      let text = Timestamp(milliseconds: Int((days * 86_400).rounded()) * 1000).description
      let day = text.prefix(10)
      let time = text.dropFirst(11).prefix(8)
      if case .time = self { return String(time) }
      return time == "00:00:00" ? String(day) : "\(day) \(time)"
    case .duration:
      guard let seconds = Int(exactly: (value * 86_400).rounded()), seconds >= 0 else {
        return stored
      }
      return "\(seconds / 3600):\((seconds / 60 % 60).padded(2)):\((seconds % 60).padded(2))"
    case .decimals(let count):
      let text = Self.plain(value, stored: stored)
      let missing = count - text.drop { $0 != "." }.dropFirst().count
      return text.contains("e") || missing <= 0
        ? text : text + (text.contains(".") ? "" : ".") + String(repeating: "0", count: missing)
    case .percent: return Self.plain(value * 100, stored: "") + "%"
    case .digits(let mask):
      guard let number = Int(exactly: value), number >= 0 else {
        return Self.plain(value, stored: stored)
      }
      var digits = number.padded(mask.count { $0 == "0" })[...]
      let first = mask.firstIndex(of: "0") ?? mask.startIndex
      let filled = String(
        mask[first...].reversed().map { $0 == "0" ? digits.removeLast() : $0 }.reversed())
      return "\(mask[..<first])\(digits)\(filled)"
    case .general: return Self.plain(value, stored: stored)
    }
  }

  /// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
  private static func plain(_ value: Double, stored: String) -> String {
    if !stored.isEmpty, stored.utf8.allSatisfy(\.isDigit) { return stored }
    if let whole = Int(exactly: value) { return String(whole) }
    var scale = 1.0
    while abs(value) * scale < 1e14, scale < 1e22 { scale *= 10 }
    let rounded = (value * scale).rounded() / scale
    return Int(exactly: rounded).map(String.init) ?? String(rounded == 0 ? value : rounded)
  }
}
