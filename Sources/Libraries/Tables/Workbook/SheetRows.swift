import SatchelCore
import SatchelPlatform

/// Some rows of a worksheet, as XML. Any thread can make them, since they are given their numbers later.
struct SheetRows: Sendable {
  /// What a cell needs beside it, with its row among these and its column.
  struct Extra {
    let row: Int
    let column: Int
    let text: String
  }

  // Not translated: this goes into a file.
  static let longTextSheet = "Long text"
  static let mostInCell = 32_767
  private static let dayLength = 86_400_000.0

  /// It has a zero byte wherever a row's number belongs, and two where a row begins.
  private var xml = Bytes()
  private(set) var count = 0
  /// Of each column's longest value.
  private(set) var widths: [Int] = []
  private var letters: [String] = []
  private(set) var links: [Extra] = []
  /// Each is too long for a cell, which has only its start.
  private(set) var longTexts: [Extra] = []

  mutating func add(_ values: [TableValue], asHeadings: Bool = false) {
    while widths.count < values.count {
      letters.append(Sheet.letters(ofColumn: widths.count))
      widths.append(0)
    }
    append("<row r=\"\0\0\">")
    for (column, value) in values.enumerated() {
      if case .empty = value { continue }
      append(#"<c r=""#)
      xml += letters[column].utf8
      append("\0\"")
      var style = asHeadings ? CellStyle.heading : .text
      if case .link(_, let target) = value {
        links.append(Extra(row: count, column: column, text: target))
        style = .link
      }
      let width = addTyped(value.typed) ?? add(text: value.json.plainText, style, column: column)
      widths[column] = max(widths[column], width)
    }
    append("</row>")
    count += 1
  }

  /// - Parameter earlier: How many rows their sheet has before them.
  func xml(after earlier: Int) -> Bytes {
    var numbered = Bytes()
    numbered.reserveCapacity(xml.count + xml.count / 4)
    var row = earlier
    var number = Bytes()
    var start = 0
    while let mark = xml.firstIndex(of: 0, from: start) {
      numbered += xml[start..<mark]
      start = mark + 1
      if xml[start] == 0 {
        row += 1
        number = Bytes(String(row))
        start += 1
      }
      numbered += number
    }
    numbered += xml[start...]
    return numbered
  }

  /// Returns its width, or nil for what a workbook can hold only as text.
  private mutating func addTyped(_ value: TableValue.Typed) -> Int? {
    switch value {
    case .empty:
      append("/>")
      return 0
    case .boolean(let isTrue):
      append(isTrue ? #" t="b"><v>1</v></c>"# : #" t="b"><v>0</v></c>"#)
      return 5
    case .number(let number) where Self.fitsInCell(number):
      append("><v>")
      xml += number.literal.utf8
      append("</v></c>")
      return number.literal.utf8.count
    case .day(let day) where day.year > 1900:
      add(days: Double(day.daysSince1970 + NumberFormat.daysTo1970), .day)
      return 10
    case .time(let time) where time.onWall.day.year > 1900:
      guard let style = CellStyle(timeInZone: time.offsetMinutes) else { return nil }
      add(
        days: Double(time.onWall.millisecondsSince1970) / Self.dayLength
          + Double(NumberFormat.daysTo1970), style)
      return 26
    case .timeOfDay(let milliseconds):
      add(days: Double(milliseconds) / Self.dayLength, .timeOfDay)
      return 8
    default: return nil
    }
  }

  private mutating func add(days: Double, _ style: CellStyle) {
    xml += #" s="\#(style.number)"><v>\#(days)</v></c>"#.utf8
  }

  private mutating func add(text whole: String, _ style: CellStyle, column: Int) -> Int {
    var text = whole
    if whole.utf8.count > Self.mostInCell, whole.utf16.count > Self.mostInCell {
      longTexts.append(Extra(row: count, column: column, text: whole))
      // Not translated: this goes into a file.
      text =
        "\(String(whole.unicodeScalars.prefix(200)))… (whole in the sheet \(Self.longTextSheet))"
    }
    append(#" s=""#)
    xml += String(style.number).utf8
    let isPadded = min(text.utf8.first ?? .max, text.utf8.last ?? .max) <= UInt8(ascii: " ")
    append(
      isPadded ? #"" t="inlineStr"><is><t xml:space="preserve">"# : #"" t="inlineStr"><is><t>"#)
    Self.escape(text, to: &xml)
    append("</t></is></c>")
    return text.utf8.count
  }

  private mutating func append(_ markup: StaticString) {
    markup.withUTF8Buffer { xml.append(contentsOf: $0) }
  }

  /// What XML cannot hold is written as `_x0001_`, so text that looks like that is escaped too.
  static func escape(_ text: String, to xml: inout Bytes) {
    var text = text
    text.withUTF8 { utf8 in
      let isPlain = utf8.allSatisfy {
        $0 >= 32 && $0 != 34 && $0 != 38 && $0 != 60 && $0 != 62 && $0 != 95 && $0 != 0xef
      }
      guard !isPlain else {
        xml += utf8
        return
      }
      var index = 0
      while index < utf8.count {
        switch utf8[index] {
        case 13, 38, 60, 62: xml += "&#\(utf8[index]);".utf8
        case 34: xml += "&quot;".utf8
        case 0..<9, 11, 12, 14..<32: xml += "_x00\(Hex.encode([utf8[index]]))_".utf8
        case 95 where index + 6 < utf8.count && utf8[index + 1] == 120 && utf8[index + 6] == 95:
          xml += "_x005F_".utf8
        case 0xef where utf8[index + 1] == 0xbf && utf8[index + 2] >= 0xbe:
          xml += (utf8[index + 2] == 0xbe ? "_xFFFE_" : "_xFFFF_").utf8
          index += 2
        default: xml.append(utf8[index])
        }
        index += 1
      }
    }
  }

  /// A spreadsheet shows 15 digits, so a longer whole number stays whole only as text. A fraction that a
  /// phone has worked out can have 17, which a cell holds all the same.
  private static func fitsInCell(_ number: JSONNumber) -> Bool {
    if let whole = number.int { return whole.magnitude < 1_000_000_000_000_000 }
    let size = number.double.magnitude
    let digits = number.significantDigits
    return digits == 0 || (digits <= 17 && size < 1e15 && size > 1e-300)
  }
}
