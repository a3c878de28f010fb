import SatchelCore

/// How a workbook shows a cell's value.
struct NumberFormat {
  static let general = NumberFormat(id: 0, code: nil)
  /// Days from the start of a workbook's calendar to 1970.
  static let daysTo1970 = 25_569
  /// As in Excel.
  private static let longestCode = 255

  private let code: String
  // Not translated: this is a format's name.
  private let sections: [FormatSection]

  init(id: Int, code: String?) {
    self.code = code ?? Self.builtIn(id)
    // Not translated: this is a format's name.
    sections = FormatSection.all(
      in: self.code.count > Self.longestCode ? "[dbnum]" : self.code.isEmpty ? "General" : self.code
    )
  }

  func cell(ofText text: String) -> Sheet.Cell {
    let section = sections.count >= 4 ? sections[3] : sections[sections.count - 1]
    var cell = Sheet.Cell(
      code.contains("@") && section.pieces.contains(.value) && !text.isEmpty
        ? section.text(ofText: text) : text)
    cell.isText = true
    return cell
  }

  func cell(ofNumber stored: String, countsFrom1904: Bool) -> Sheet.Cell {
    guard let value = Double(stored), value.isFinite else { return Sheet.Cell(stored) }
    let (section, showsSign) = section(for: value)
    if section.pieces.contains(.elapsed), let seconds = Int(exactly: (value * 86_400).rounded()),
      seconds >= 0
    {
      return Sheet.Cell(
        "\(seconds / 3600):\((seconds / 60 % 60).padded(2)):\((seconds % 60).padded(2))")
    }
    if section.isDate || section.isTime {
      guard (0..<2_958_466).contains(value) else {
        return Sheet.Cell(
          "",
          fault:
            tr(
              "It is formatted as a date or a time, and \(Self.plain(value, stored: stored)) is neither."
            )
        )
      }
      return Self.cell(
        ofDays: value + (countsFrom1904 ? 1462 : 0) - Double(Self.daysTo1970), in: section)
    }
    guard let text = section.text(ofNumber: abs(value), stored: stored) else {
      return Sheet.Cell(
        "",
        fault:
          tr(
            "Satchel cannot tell what its format \(code.abridged(to: 60)) shows. Format it as text, and type it in again."
          )
      )
    }
    var cell = Sheet.Cell((showsSign ? "-" : "") + text.trimmed)
    cell.number = Self.plain(value, stored: stored)
    return cell
  }

  /// Without conditions, the sections are for positive numbers, negative ones, zero and text.
  private func section(for value: Double) -> (FormatSection, showsSign: Bool) {
    let hasOneForText =
      (2...3).contains(sections.count) && code.split(separator: ";").last?.contains("@") == true
    let own = sections.prefix(hasOneForText ? sections.count - 1 : 3)
    if own.contains(where: { $0.accepts(value) != nil }) {
      return (own.first { $0.accepts(value) ?? true } ?? Self.general.sections[0], value < 0)
    }
    let index = value < 0 ? 1 : value == 0 ? 2 : 0
    return index < own.count ? (own[index], false) : (own[0], value < 0)
  }

  private static func cell(ofDays days: Double, in section: FormatSection) -> Sheet.Cell {
    let moment = Timestamp(milliseconds: Int((days * 86_400).rounded()) * 1000)
    let time = moment.description.dropFirst(11).prefix(8)
    guard section.isDate else { return Sheet.Cell(String(time)) }
    let plain = time == "00:00:00" ? "\(moment.day)" : "\(moment.day) \(time)"
    var cell = Sheet.Cell(section.isPlainDate ? plain : section.text(ofDay: moment.day))
    cell.day = moment.day
    cell.moment = moment
    return cell
  }

  /// The formats that a workbook names only by their numbers (ECMA-376, 18.8.30).
  private static func builtIn(_ id: Int) -> String {
    switch id {
    case 2, 4, 39, 40, 43, 44: "0.00"
    case 9: "0%"
    case 10: "0.00%"
    case 12, 13: "# ?/?"
    case 16: "d-mmm"
    case 17: "mmm-yy"
    case 14, 15, 22, 27...31, 34...36, 50...58: "d/m/yyyy"
    case 18...21, 32, 33, 45, 47: "h:mm:ss"
    case 46: "[h]:mm:ss"
    // Not translated: this is a format's name.
    default: "General"
    }
  }

  /// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
  static func plain(_ value: Double, stored: String) -> String {
    if !stored.isEmpty, stored.utf8.allSatisfy(\.isDigit) { return stored }
    if let whole = Int(exactly: value) { return String(whole) }
    var scale = 1.0
    while abs(value) * scale < 1e14, scale < 1e22 { scale *= 10 }
    let rounded = (value * scale).rounded() / scale
    return Int(exactly: rounded).map(String.init) ?? String(rounded == 0 ? value : rounded)
  }
}
