import SatchelCore
import SatchelStorage

/// An `.xlsx` file, with each cell as the text that a person sees in it.
struct Workbook {
  /// In the order of their tabs.
  private(set) var tabs: [(name: String, isHidden: Bool, part: String)] = []
  private var parts: [String: Bytes] = [:]
  private var strings: [String] = []
  private var formats: [NumberFormat] = []
  private var countsFrom1904 = false

  static func recognises(_ bytes: Bytes) -> Bool { bytes.starts(with: [80, 75, 3, 4]) }

  init(_ bytes: Bytes) throws {
    do { try unzip(bytes) } catch let error as SatchelError where error.code == .fileDamaged {
      throw SatchelError.invalid("The workbook is damaged or cut off.", hint: "Save it again.")
    }
    guard parts["xl/workbook.xml"] != nil else {
      throw SatchelError.invalid(
        "It is not an Excel workbook.", hint: "Save it as .xlsx or as CSV.")
    }
    var targets: [String: String] = [:]
    try read("xl/_rels/workbook.xml.rels") { event in
      guard case .start("Relationship", let attribute) = event,
        let target = attribute("Target")?.lowercased()
      else { return }
      targets[attribute("Id") ?? ""] =
        target.hasPrefix("/") ? String(target.dropFirst()) : "xl/" + target
    }
    try read("xl/workbook.xml") { event in
      if case .start("workbookPr", let attribute) = event {
        countsFrom1904 = ["1", "true"].contains(attribute("date1904"))
      }
      guard case .start("sheet", let attribute) = event, let part = targets[attribute("id") ?? ""]
      else { return }
      tabs.append((attribute("name") ?? "", attribute("state") ?? "visible" != "visible", part))
    }
    strings = try sharedStrings()
    formats = try numberFormats()
  }

  /// - Parameter asStored: Leaves numbers unformatted and merged cells apart, as pyxform does.
  func sheet(_ index: Int, asStored: Bool = false) throws -> Sheet {
    var rows: [Int: Sheet.Row] = [:]
    var text = RichText()
    var row = 0
    var column = -1
    var type = "n"
    var format = NumberFormat.general
    var hasFormula = false
    var cellCount = 0
    var textBytes = 0
    func put(_ cell: Sheet.Cell, row: Int, column: Int) throws {
      cellCount = cellCount + 1
      textBytes = textBytes + cell.text.utf8.count
      try Limit.tableCells.check(cellCount)
      // One shared string can stand in any number of cells.
      try Limit.inputBytes.check(textBytes)
      rows[row, default: Sheet.Row(number: row)].cells[column] = cell
    }
    try read(tabs[index].part) { event in
      switch event {
      case .start("row", let attribute):
        row = attribute("r").flatMap { Self.place("A" + $0)?.row } ?? row + 1
        column = -1
      case .start("c", let attribute):
        (row, column) = attribute("r").flatMap(Self.place) ?? (row, column + 1)
        type = attribute("t") ?? "n"
        let style = attribute("s").flatMap { Int(digits: $0.utf8) } ?? 0
        format = style < formats.count ? formats[style] : .general
        if asStored, format.isForNumbers { format = .general }
        hasFormula = false
        text = RichText()
      case .start("f", _): hasFormula = true
      case .end("c"):
        let cell = cell(text.value, type: type, format: format, hasFormula: hasFormula)
        if !cell.text.isEmpty || cell.fault != nil {
          try put(cell, row: row, column: max(0, column))
        }
      case .start("mergeCell", let attribute) where !asStored:
        // A cell that is merged downwards holds for each of its rows.
        let corners = (attribute("ref") ?? "").split(separator: ":").compactMap {
          Self.place(String($0))
        }
        guard corners.count == 2, corners[0].row < corners[1].row,
          let cell = rows[corners[0].row]?.cells[corners[0].column]
        else { return }
        for number in corners[0].row + 1...corners[1].row where rows[number] != nil {
          try put(cell, row: number, column: corners[0].column)
        }
      default: text.take(event)
      }
    }
    return Sheet(name: tabs[index].name, rows: rows.values.sorted { $0.number < $1.number })
  }

  private func cell(_ value: String, type: String, format: NumberFormat, hasFormula: Bool)
    -> Sheet.Cell
  {
    switch type {
    case "s":
      guard let index = Int(digits: value.utf8), index < strings.count else {
        return Sheet.Cell("", fault: "Its text is missing from the workbook.")
      }
      return Sheet.Cell(strings[index])
    case "b": return Sheet.Cell(value == "1" ? "TRUE" : "FALSE")
    case "e": return Sheet.Cell("", fault: "Its formula gives \(value).")
    case "n" where value.isEmpty:
      return Sheet.Cell(
        "",
        fault: hasFormula
          ? "Its formula has no saved result. Open the workbook in a spreadsheet program, and save it again."
          : nil)
    case "n":
      return Sheet.Cell(
        format.text(
          for: value, countsFrom1904: countsFrom1904))
    default: return Sheet.Cell(value)
    }
  }

  private mutating func unzip(_ bytes: Bytes) throws {
    let archive = try ArchiveReader(MemorySource(bytes), isZip: true)
    let buffer = Buffer(capacity: 1 << 16)
    var total = 0
    while let entry = try archive.next() {
      let name = entry.name.lowercased()
      guard name.hasPrefix("xl/"), name.hasSuffix(".xml") || name.hasSuffix(".rels") else {
        continue
      }
      try Limit.workbookBytes.check(min(max(0, entry.size), 1 << 40) + total)
      var content = Bytes()
      repeat {
        buffer.count = try archive.read(into: buffer.space)
        total += buffer.count
        try Limit.workbookBytes.check(total)
        content += buffer.filled
      } while buffer.count > 0
      parts[name] = content
    }
  }

  private func read(_ part: String, _ handle: (XMLReader.Event) throws -> Void) throws {
    let broken = SatchelError.invalid(
      "The workbook is damaged.", hint: "Open it in a spreadsheet program, and save it again.")
    if let xml = parts[part] { try XMLReader.read(xml, ifBroken: broken, handle) }
  }

  private func sharedStrings() throws -> [String] {
    var strings: [String] = []
    var text = RichText()
    try read("xl/sharedstrings.xml") { event in
      guard case .end("si") = event else { return text.take(event) }
      strings.append(text.value)
      text = RichText()
    }
    return strings
  }

  private func numberFormats() throws -> [NumberFormat] {
    var codes: [String: String] = [:]
    var formats: [NumberFormat] = []
    var section = ""
    try read("xl/styles.xml") { event in
      guard case .start(let name, let attribute) = event else { return }
      if ["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].contains(name) { section = name }
      if name == "numFmt", section == "numFmts" {
        codes[attribute("numFmtId") ?? ""] = attribute("formatCode")
      }
      if name == "xf", section == "cellXfs", case let id = attribute("numFmtId") ?? "0" {
        formats.append(NumberFormat(id: Int(id) ?? 0, code: codes[id]))
      }
    }
    return formats
  }

  /// `B7` is row 7, column 1.
  private static func place(_ reference: String) -> (row: Int, column: Int)? {
    let letters = reference.utf8.prefix { (65...90).contains($0) }
    guard (1...3).contains(letters.count),
      let row = Int(digits: reference.utf8.dropFirst(letters.count)), row <= 1 << 20
    else { return nil }
    return (row, letters.reduce(0) { $0 * 26 + Int($1 - 64) } - 1)
  }
}

/// Joins the runs of a cell's text, leaving out phonetic guides.
private struct RichText {
  private var raw = Bytes()
  private var isInText = false
  private var isInGuide = false

  mutating func take(_ event: XMLReader.Event) {
    switch event {
    case .start("t", _), .start("v", _): isInText = true
    case .end("t"), .end("v"): isInText = false
    case .start("rPh", _): isInGuide = true
    case .end("rPh"): isInGuide = false
    case .text(let text) where isInText && !isInGuide: raw += text.utf8
    default: break
    }
  }

  /// With escapes such as `_x000D_` undone, and line ends as in text tables.
  var value: String {
    var text = Bytes()
    var rest = raw[...]
    while let byte = rest.first {
      if rest.starts(with: [95, 120]), rest.dropFirst(6).first == 95,
        let scalar = UInt32(Bytes(rest.dropFirst(2).prefix(4)).text, radix: 16).flatMap(
          Unicode.Scalar.init)
      {
        text += scalar.utf8
        rest = rest.dropFirst(7)
      } else {
        if byte == 10, text.last == 13 { text.removeLast() }
        text.append(byte)
        rest = rest.dropFirst()
      }
    }
    return text.text
  }
}
