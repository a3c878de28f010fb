import SatchelCore

/// An `.xlsx` file, with each cell as the text that a person sees in it.
package struct Workbook {
  /// In the order of their tabs.
  private(set) var tabs: [(name: String, isHidden: Bool, part: String)] = []
  private let parts: WorkbookParts
  private var strings: [String] = []
  private var formats: [NumberFormat] = []
  private var countsFrom1904 = false

  package static func recognises(_ bytes: Bytes) -> Bool { bytes.starts(with: [80, 75, 3, 4]) }

  /// How an `.xls` begins, and an `.xlsx` with a password.
  package static let oldFormatMark: Bytes = [0xd0, 0xcf, 0x11, 0xe0]

  package init(_ bytes: Bytes) throws {
    parts = try WorkbookParts(bytes)
    let main =
      try parts.relationships(of: "").first { $0.kind == "officeDocument" }?.part
      ?? "xl/workbook.xml"
    let relationships = try parts.relationships(of: main)
    let targets = Dictionary(relationships.map { ($0.id, $0.part) }) { first, _ in first }
    func part(_ kind: String) -> String {
      relationships.first { $0.kind == kind }?.part ?? "xl/\(kind.lowercased()).xml"
    }
    var tabs = tabs
    var countsFrom1904 = false
    try parts.read(main) { event in
      if case .start("workbookPr", let attribute) = event {
        countsFrom1904 = Self.isOn(attribute("date1904"))
      }
      guard case .start("sheet", let attribute) = event, let part = targets[attribute("id") ?? ""]
      else { return }
      tabs.append((attribute("name") ?? "", ![nil, "visible"].contains(attribute("state")), part))
    }
    guard !tabs.isEmpty else {
      throw SatchelError.invalid(
        parts.has("content.xml")
          ? tr("It is an OpenDocument file, such as .ods, and not an Excel workbook.")
          : tr("It is not an Excel workbook."), hint: tr("Save it as .xlsx or as CSV."))
    }
    self.tabs = tabs
    self.countsFrom1904 = countsFrom1904
    strings = try sharedStrings(in: part("sharedStrings"))
    formats = try numberFormats(in: part("styles"))
  }

  /// The cells whose formula has failed, or has no saved result.
  ///
  /// - Parameters:
  ///   - names: The sheets to look in.
  ///   - isHeading: Only the columns with such a cell count, from that cell down.
  package func failedFormulas(inSheets names: [String], under isHeading: (String) -> Bool) throws
    -> [FieldFault]
  {
    var faults: [FieldFault] = []
    for (index, tab) in tabs.enumerated() where names.contains(tab.name.folded) {
      var columns = Set<Int>()
      for row in try sheet(index, applyingFormats: false).rows {
        for (column, cell) in row.cells.sorted(on: \.key) {
          if row.number <= Table.searchedRows, isHeading(cell.text) { columns.insert(column) }
          guard let fault = cell.fault, columns.contains(column) else { continue }
          let place = tr(
            "sheet \(tab.name), row \(row.number), column \(Sheet.letters(ofColumn: column))")
          faults.append(FieldFault(place, fault))
        }
      }
    }
    return faults
  }

  func sheet(_ index: Int, applyingFormats: Bool = true) throws -> Sheet {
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
    var sheet = Sheet(name: tabs[index].name)
    try parts.read(tabs[index].part) { event in
      switch event {
      case .start("row", let attribute):
        row = attribute("r").flatMap { Self.place("A" + $0)?.row } ?? row + 1
        column = -1
        if Self.isOn(attribute("hidden")) { sheet.hiddenRows.insert(row) }
      case .start("col", let attribute) where Self.isOn(attribute("hidden")):
        let ends = ["min", "max"].compactMap { attribute($0).flatMap { Int(digits: $0.utf8) } }
          .sorted()
        if ends.count == 2 { sheet.hiddenColumns.append(ends[0] - 1...ends[1] - 1) }
      case .start("c", let attribute):
        (row, column) = attribute("r").flatMap(Self.place) ?? (row, column + 1)
        type = attribute("t") ?? "n"
        let style = attribute("s").flatMap { Int(digits: $0.utf8) } ?? 0
        format = applyingFormats && style < formats.count ? formats[style] : .general
        hasFormula = false
        text = RichText()
      case .start("f", _): hasFormula = true
      case .end("c"):
        let cell = cell(text.value, type: type, format: format, hasFormula: hasFormula)
        if !cell.text.isEmpty || cell.fault != nil {
          try put(cell, row: row, column: max(0, column))
        }
      case .start("mergeCell", let attribute):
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
      default: text.add(event)
      }
    }
    sheet.rows = rows.values.sorted { $0.number < $1.number }
    return sheet
  }

  private func cell(_ value: String, type: String, format: NumberFormat, hasFormula: Bool)
    -> Sheet.Cell
  {
    switch type {
    case "s":
      guard let index = Int(digits: value.utf8), index < strings.count else {
        return Sheet.Cell("", fault: tr("Its text is missing from the workbook."))
      }
      return format.cell(ofText: strings[index])
    case "b": return Sheet.Cell(value == "1" ? "TRUE" : "FALSE")
    case "e": return Sheet.Cell("", fault: tr("Its formula gives \(value)."))
    case "n" where value.isEmpty:
      return Sheet.Cell(
        "",
        fault: hasFormula
          ? tr(
            "Its formula has no saved result. Open the workbook in a spreadsheet program, and save it again."
          )
          : nil)
    case "n":
      return format.cell(ofNumber: value, countsFrom1904: countsFrom1904)
    case "d": return Sheet.Cell(value.replacing("T00:00:00", with: ""))
    default: return format.cell(ofText: value)
    }
  }

  private func sharedStrings(in part: String) throws -> [String] {
    var strings: [String] = []
    var text = RichText()
    try parts.read(part) { event in
      guard case .end("si") = event else { return text.add(event) }
      strings.append(text.value)
      text = RichText()
    }
    return strings
  }

  private func numberFormats(in part: String) throws -> [NumberFormat] {
    var codes: [String: String] = [:]
    var formats: [NumberFormat] = []
    var section = ""
    try parts.read(part) { event in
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

  private static func isOn(_ flag: String?) -> Bool { flag == "1" || flag == "true" }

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

  mutating func add(_ event: XMLReader.Event) {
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
