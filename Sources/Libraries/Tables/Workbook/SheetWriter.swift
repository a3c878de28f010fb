internal import CXML2
import SatchelCore
import SatchelPlatform

/// One worksheet, with typed cells under a frozen header.
final class SheetWriter {
  /// Excel's own limits.
  private static let maxRows = 1 << 20
  private static let maxLinks = 65_000
  private static let widest = 45

  let name: String
  private var widths: [Int]
  private let rows: Spool
  private let links: Spool
  private let targets: Spool
  private var rowCount = 0
  private var linkCount = 0
  private let keepLongText: (_ text: String, _ place: String) throws -> Void

  init(
    name: String, headings: [String], makeSpool: () -> Spool,
    keepLongText: @escaping (String, String) throws -> Void
  ) throws {
    self.name = name
    self.keepLongText = keepLongText
    widths = headings.map { _ in 8 }
    rows = makeSpool()
    links = makeSpool()
    targets = makeSpool()
    var first = SheetRows()
    first.add(headings.map { TableValue($0) }, asHeadings: true)
    try add(first)
  }

  func add(_ values: [TableValue]) throws {
    var row = SheetRows()
    row.add(values)
    try add(row)
  }

  func add(_ more: SheetRows) throws {
    func place(of cell: SheetRows.Extra) -> String {
      "\(Sheet.letters(ofColumn: cell.column))\(rowCount + cell.row + 1)"
    }
    guard rowCount + more.count <= Self.maxRows else {
      throw SatchelError(
        .limitExceeded,
        tr("The sheet \(name) would pass the limit of 1,048,576 rows in a workbook."),
        remedy: .exportInParts)
    }
    for cell in more.links.prefix(Self.maxLinks - linkCount) {
      try link(place(of: cell), to: cell.text)
    }
    for cell in more.longTexts { try keepLongText(cell.text, "\(name)!\(place(of: cell))") }
    for (column, width) in more.widths.enumerated() {
      widths[column] = max(widths[column], min(width + 2, Self.widest))
    }
    try rows.append(more.xml(after: rowCount))
    rowCount += more.count
  }

  /// The sheet's XML, and that of its links if it has any.
  func finish() throws -> (content: any ByteSource, links: (any ByteSource)?) {
    func text(_ xml: String) -> any ByteSource { MemorySource(Bytes(xml)) }
    let opening = """
      <worksheet xmlns="\(WorkbookWriter.mainSpace)" xmlns:r="\(WorkbookWriter.linkSpace)"><dimension ref="A1:\(Sheet.letters(ofColumn: widths.count - 1))\(rowCount)"/>\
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
