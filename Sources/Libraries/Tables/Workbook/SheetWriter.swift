internal import CXML2
import SatchelCore
import SatchelPlatform

/// One worksheet, with typed cells under a frozen header.
final class SheetWriter {
  private enum Style: Int { case general, text, heading, day, time, link }

  /// Excel's own limits.
  private static let maxRows = 1 << 20
  private static let maxCellLength = 32_767
  private static let maxLinks = 65_000

  let name: String
  private let letters: [String]
  private var widths: [Int]
  private let rows: Spool
  private let links: Spool
  private let targets: Spool
  private var rowCount = 0
  private var linkCount = 0
  private let shorten: (_ text: String, _ place: String) throws -> String

  init(
    name: String, headings: [String], makeSpool: () -> Spool,
    shorten: @escaping (String, String) throws -> String
  ) {
    self.name = name
    self.shorten = shorten
    letters = headings.indices.map(Sheet.letters)
    widths = headings.map { _ in 8 }
    rows = makeSpool()
    links = makeSpool()
    targets = makeSpool()
  }

  func add(_ values: [TableValue]) throws {
    rowCount += 1
    guard rowCount <= Self.maxRows else {
      throw SatchelError(
        .limitExceeded,
        tr("The sheet \(name) would pass the limit of 1,048,576 rows in a workbook."),
        remedy: .exportInParts)
    }
    let number = String(rowCount)
    var xml = Bytes("<row r=\"\(number)\">")
    for (column, value) in values.enumerated() {
      let place = letters[column] + number
      func cell(_ style: Style, _ rest: String, width: Int) {
        xml += "<c r=\"\(place)\" s=\"\(style.rawValue)\"\(rest)</c>".utf8
        widths[column] = max(widths[column], min(width + 2, 45))
      }
      func text(_ whole: String, _ style: Style) throws {
        let text =
          whole.utf8.count > Self.maxCellLength && whole.utf16.count > Self.maxCellLength
          ? try shorten(whole, "\(name)!\(place)") : whole
        cell(
          rowCount == 1 ? .heading : style,
          " t=\"inlineStr\"><is><t xml:space=\"preserve\">\(Self.escaped(text).text)</t></is>",
          width: text.utf8.count)
      }
      switch value {
      case .empty: break
      case .json(.bool(let flag)): cell(.general, " t=\"b\"><v>\(flag ? 1 : 0)</v>", width: 5)
      // A spreadsheet keeps 15 digits, so a longer number stays whole only as text.
      case .json(.number(let number)) where Self.fitsInCell(number):
        cell(.general, "><v>\(number)</v>", width: number.literal.utf8.count)
      case .day(let day) where day.year > 1900:
        cell(.day, "><v>\(day.daysSince1970 + NumberFormat.daysTo1970)</v>", width: 10)
      case .time(let time) where time.millisecondsSince1970 >= 0:
        cell(
          .time,
          "><v>\(Double(time.millisecondsSince1970 / 1000) / 86_400 + Double(NumberFormat.daysTo1970))</v>",
          width: 20)
      case .link(let label, let target) where linkCount < Self.maxLinks:
        try text(label, .link)
        try link(place, to: target)
      default: try text(value.json.string ?? value.json.description, .text)
      }
    }
    _ = try (xml + Bytes("</row>")).withUnsafeBytes(rows.append)
  }

  /// The sheet's XML, and that of its links if it has any.
  func finish() throws -> (content: any ByteSource, links: (any ByteSource)?) {
    func text(_ xml: String) -> any ByteSource { MemorySource(Bytes(xml)) }
    let opening = """
      <worksheet xmlns="\(WorkbookWriter.mainSpace)" xmlns:r="\(WorkbookWriter.linkSpace)"><dimension ref="A1:\(letters.last ?? "A")\(rowCount)"/>\
      <sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>\
      <cols>\(zip(1..., widths).map { #"<col min="\#($0)" max="\#($0)" width="\#($1)" customWidth="1"/>"# }.joined())</cols><sheetData>
      """
    let linkList =
      linkCount == 0 ? [] : [text("<hyperlinks>"), try links.finish(), text("</hyperlinks>")]
    let content = JoinedSource(
      [text(opening), try rows.finish(), text("</sheetData>")] + linkList + [text("</worksheet>")])
    return (
      content,
      linkCount == 0
        ? nil
        : JoinedSource([
          text(WorkbookWriter.relationshipsOpening), try targets.finish(), text("</Relationships>"),
        ])
    )
  }

  /// What XML cannot hold is written as `_x0001_`, so text that looks like that is escaped too.
  static func escaped(_ text: String) -> Bytes {
    let utf8 = Bytes(text)
    var xml = Bytes()
    var index = 0
    while index < utf8.count {
      switch utf8[index] {
      case 13, 34, 38, 60, 62: xml += "&#\(utf8[index]);".utf8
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
    return xml
  }

  private static func fitsInCell(_ number: JSONNumber) -> Bool {
    guard let value = Double(number.literal), number.significantDigits <= 15 else { return false }
    return abs(value) < 1e15 && (abs(value) > 1e-300 || number.significantDigits == 0)
  }

  private func link(_ place: String, to target: String) throws {
    linkCount += 1
    let address = Self.percentEncoded(path: target)
    _ = try Bytes(#"<hyperlink ref="\#(place)" r:id="l\#(linkCount)"/>"#).withUnsafeBytes(
      links.append)
    _ = try Bytes(
      #"<Relationship Id="l\#(linkCount)" Type="\#(WorkbookWriter.linkSpace)/hyperlink" Target="\#(address)" TargetMode="External"/>"#
    )
    .withUnsafeBytes(targets.append)
  }

  private static func percentEncoded(path: String) -> String {
    guard let encoded = xmlURIEscapeStr(path, "/") else { return "" }
    defer { satchel_xml_free(encoded) }
    return String(cString: encoded)
  }
}
