import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Draws all of a package's pages. The depot and the verifier both use it, so their pages differ
/// only where their records do.
final class PageSet {
  /// Takes a file's name within the package, and its content.
  typealias Output = (String, Bytes) throws -> Void

  private static let linesInContents = 500

  private let frame: PageFrame
  private let contents: ContentsList
  private var summary = SummaryPage()
  private var sheets = Sheets()

  init(depotName: String, origin: PageFrame.Origin) throws {
    frame = PageFrame(depotName: depotName, origin: origin)
    contents = try ContentsList()
  }

  func add(_ page: ReportPage, to output: Output) throws {
    let report = page.report
    guard let first = report.items.first, let position = first.entries.first else { return }
    try forTheRecord {
      try output(BagName.page(report.id), frame.page(page.title, page.html))
      try contents.add(
        ContentsList.Line(
          report: report.id, title: page.title, account: report.account, received: first.received,
          state: page.state), at: position)
      summary.count(page)
    }
    sheets.note(page)
  }

  /// Writes the rest, and returns `index.html`.
  func finish(_ facts: PackageFacts, to output: Output) throws -> Bytes {
    try forTheRecord {
      try output(PageFrame.styleName, Bytes(PageFrame.style))
      try output(Sheets.keysName, frame.page("Who held each key", sheets.keys(at: facts.depotName)))
      try output(
        Sheets.statementName,
        frame.page(
          "The custodian's statement", Sheets.statement(facts, reportCount: summary.reportCount)))
      let html = summary.html(facts, contents: try writeContents(to: output))
      return frame.page("Evidence from \(facts.depotName)", html, isFirst: true)
    }
  }

  /// Returns what the first page shows: the list itself if it is short, or else links to its parts.
  private func writeContents(to output: Output) throws -> HTML {
    var shown: [HTML] = []
    try contents.forEachPage(of: Self.linesInContents) { lines in
      guard summary.reportCount > Self.linesInContents else {
        return shown.append(Self.list(lines, top: ""))
      }
      let start = shown.count * Self.linesInContents
      let title = "Reports \((start + 1).grouped) to \((start + lines.count).grouped)"
      let name = BagName.page("contents-\(shown.count + 1)")
      try output(name, frame.page(title, Self.list(lines, top: PageFrame.toTop)))
      shown.append(
        #"<p><a href="\#(name)">\#(title)</a>, received from \#(lines[0].received.day)</p>\#n"#)
    }
    return "\(shown)"
  }

  private static func list(_ lines: [ContentsList.Line], top: String) -> HTML {
    table(
      ["Report", "ID", "Account", "Received", "Review"],
      lines.map {
        [
          #"<a href="\#(top)\#(BagName.page($0.report))">\#($0.title)</a>"#,
          "<code>\($0.report.short)</code>",
          "\($0.account)", "\($0.received.day)", "\($0.state)",
        ]
      })
  }
}
