import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Writes an `.xlsx` file. Its sheets wait in spools, so they can be filled side by side.
final class WorkbookWriter {
  static let mainSpace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
  static let linkSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  static let relationshipsOpening =
    #"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">"#

  private let makeSpool: () -> Spool
  private var sheets: [SheetWriter] = []
  private var longText: SheetWriter?

  init(makeSpool: @escaping () -> Spool) { self.makeSpool = makeSpool }

  func addSheet(_ title: String, headings: [String]) throws -> SheetWriter {
    // Excel allows 31 characters, not all of them, and no two names that differ only in case.
    var stem = title.map { "[]:*?/\\'".contains($0) || String($0).hasControlCharacters ? "_" : $0 }
      .prefix(27).map(String.init).joined()
    while stem.utf16.count > 27 { stem.removeLast() }
    let taken =
      sheets.map { $0.name.lowercased() } + ["history", "", SheetRows.longTextSheet.lowercased()]
    let name =
      ([stem] + (2...taken.count + 1).map { "\(stem) \($0)" }).first {
        !taken.contains($0.lowercased())
      } ?? stem
    return try addSheet(named: name, headings: headings)
  }

  private func addSheet(named name: String, headings: [String]) throws -> SheetWriter {
    let sheet = try SheetWriter(name: name, headings: headings, makeSpool: makeSpool) {
      [unowned self] in try keep($0, from: $1)
    }
    sheets.append(sheet)
    return sheet
  }

  func write(to sink: ByteSink) throws -> [Warning] {
    let numbers = sheets.indices.map { $0 + 1 }
    let type = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    func relationship(_ id: String, _ kind: String, _ target: String) -> String {
      #"<Relationship Id="\#(id)" Type="\#(Self.linkSpace)/\#(kind)" Target="\#(target)"/>"#
    }
    let fixed = [
      (
        "[Content_Types].xml",
        """
        <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">\
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
        <Default Extension="xml" ContentType="application/xml"/>\
        <Override PartName="/xl/workbook.xml" ContentType="\(type).sheet.main+xml"/><Override PartName="/xl/styles.xml" ContentType="\(type).styles+xml"/>\
        \(numbers.map { #"<Override PartName="/xl/worksheets/sheet\#($0).xml" ContentType="\#(type).worksheet+xml"/>"# }.joined())</Types>
        """
      ),
      (
        "_rels/.rels",
        Self.relationshipsOpening + relationship("book", "officeDocument", "xl/workbook.xml")
          + "</Relationships>"
      ),
      (
        "xl/workbook.xml",
        """
        <workbook xmlns="\(Self.mainSpace)" xmlns:r="\(Self.linkSpace)"><bookViews><workbookView/></bookViews><sheets>\
        \(zip(numbers, sheets).map { #"<sheet name="\#(Self.escaped($1.name))" sheetId="\#($0)" r:id="s\#($0)"/>"# }.joined())</sheets></workbook>
        """
      ),
      (
        "xl/_rels/workbook.xml.rels",
        Self.relationshipsOpening
          + numbers.map { relationship("s\($0)", "worksheet", "worksheets/sheet\($0).xml") }
          .joined()
          + relationship("styles", "styles", "styles.xml") + "</Relationships>"
      ),
      ("xl/styles.xml", CellStyle.sheet),
    ]
    var parts: [(String, any ByteSource)] = fixed.map { ($0, MemorySource(Bytes($1))) }
    for (number, sheet) in zip(numbers, sheets) {
      let (content, links) = try sheet.finish()
      parts +=
        [("xl/worksheets/sheet\(number).xml", content)]
        + (links.map { [("xl/worksheets/_rels/sheet\(number).xml.rels", $0)] } ?? [])
    }
    try withoutActuallyEscaping(sink) { sink in
      let archive = try ArchiveWriter(.zip, sink: sink)
      for (name, body) in parts {
        let part = JoinedSource([
          MemorySource(Bytes("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n")),
          body,
        ])
        try archive.begin(name, size: part.size)
        try part.stream(to: archive.write)
      }
      try archive.finish()
    }
    return longText.map {
      [
        Warning(
          .notConverted,
          tr(
            "Some text is longer than a cell can hold. It is whole, in parts, in the sheet \($0.name)."
          )
        )
      ]
    } ?? []
  }

  private func keep(_ text: String, from place: String) throws {
    let sheet =
      try longText ?? addSheet(named: SheetRows.longTextSheet, headings: ["cell", "part", "text"])
    longText = sheet
    var rest = text.unicodeScalars[...]
    var number = 0
    while !rest.isEmpty {
      number += 1
      try sheet.add([
        TableValue(place), TableValue(number), TableValue(String(rest.prefix(16_000))),
      ])
      rest = rest.dropFirst(16_000)
    }
  }

  private static func escaped(_ text: String) -> String {
    var xml = Bytes()
    SheetRows.escape(text, to: &xml)
    return xml.text
  }
}
