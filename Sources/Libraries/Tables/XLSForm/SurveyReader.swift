import SatchelCore

/// Reads an XLSForm's sheets into a tree of questions, and notes all that it does not use.
struct SurveyReader {
  private typealias Record = (row: Int, cells: [String: String], headings: [String])

  let root = Question(.group, name: "", row: 0, cells: [:], in: nil)
  private(set) var settings: (row: Int, cells: [String: String]) = (1, [:])
  var findings = Findings()
  private var lists: [String: [(name: String, label: Question.Words)]] = [:]

  private static let kinds: [String: Question.Kind] = [
    "text": .text, "string": .text, "integer": .integer, "int": .integer, "decimal": .decimal,
    "date": .date, "time": .time,
    "datetime": .dateTime, "geopoint": .geopoint, "image": .image, "photo": .image, "note": .note,
    "begin_group": .group,
    "begin_repeat": .repeating, "select_one": .selectOne, "select_multiple": .selectMultiple,
  ]
  private static let metadata: Set = [
    "start", "end", "today", "deviceid", "username", "phonenumber", "email", "simserial",
    "subscriberid", "audit",
  ]
  private static let logicColumns: Set = [
    "calculation", "choice_filter", "repeat_count", "read_only", "readonly", "trigger", "calculate",
    "count", "jr:count", "body::jr:count", "control::jr:count", "default", "relevance", "disabled",
  ]

  init(_ workbook: Workbook) throws {
    var sheets: [String: Sheet] = [:]
    for (index, tab) in workbook.tabs.enumerated() {
      if ["survey", "choices", "settings"].contains(tab.name.folded) {
        sheets[tab.name.folded] = try workbook.sheet(index, asStored: true)
      } else if let row = try workbook.sheet(index).rows.first {
        findings.remark(tr("This sheet is not used."), sheet: tab.name, row: row.number)
      }
    }
    guard let survey = sheets["survey"] else {
      throw SatchelError.invalid(
        tr("It has no sheet named survey, so it is not an XLSForm."),
        hint: tr("An XLSForm has the sheets survey, choices and settings."))
    }
    for record in try records(in: sheets["choices"], "choices", required: ["name"]) {
      readChoice(record)
    }
    for record in try records(in: sheets["settings"], "settings", required: []).prefix(1) {
      settings = (record.row, record.cells)
      for column in ["id_string", "set_form_id"]
      where record.cells[column] != nil && record.cells["form_id"] == nil {
        findings.unsupported(
          tr("The column \(column) is not supported. Call it form_id."), sheet: "settings",
          row: record.row)
      }
      remarkOnColumns(
        of: record, otherThan: ["form_title", "form_id", "version", "default_language"],
        sheet: "settings")
    }
    var open = root
    for record in try records(in: survey, "survey", required: ["type", "name"]) {
      open = readQuestion(record, in: open)
    }
    for group in open.lineage {
      findings.error(tr("The group or repeat \(group.name) is never ended."), row: group.row)
    }
  }

  private mutating func records(in sheet: Sheet?, _ name: String, required: [String]) throws
    -> [Record]
  {
    guard let sheet, let first = sheet.rows.first else { return [] }
    let table = try locatingErrors(in: tr("sheet \(name)")) {
      try Table(
        sheet,
        required: required.isEmpty
          ? first.cells.values.prefix(1).map(\.text.asNewName.folded) : required)
    }
    // `list name` is an older spelling of `list_name`. A language's name keeps its spaces.
    let headings = table.headings.map {
      ($0.column, $0.name.contains(":") ? $0.name : $0.name.replacing(" ", with: "_"))
    }
    let languages = headings.map(\.1).filter { $0.hasPrefix("label:") }.map(\.languageCode)
    if Set(languages).count < languages.count {
      findings.unsupported(
        tr("Two languages with one code are not supported."), sheet: name, row: first.number)
    }
    for row in table.rows {
      for (column, cell) in row.cells.sorted(by: { $0.key < $1.key }) {
        if let fault = cell.fault { findings.error(fault, sheet: name, row: row.number) }
        if !headings.contains(where: { $0.0 == column }) {
          findings.remark(
            tr("Column \(Sheet.letters(ofColumn: column)) has no heading, and is not used."),
            sheet: name, row: row.number)
        }
      }
    }
    return table.rows.map { row in
      (
        row.number,
        Dictionary(headings.map { ($1, row[$0]) }.filter { !$1.isEmpty }) { first, _ in first },
        headings.map(\.1)
      )
    }
  }

  private mutating func readChoice(_ record: Record) {
    guard let list = record.cells["list_name"], let name = record.cells["name"] else {
      return findings.error(
        tr("A choice needs a list_name and a name."), sheet: "choices", row: record.row)
    }
    if lists[list]?.contains(where: { $0.name == name }) == true {
      findings.error(tr("The list \(list) has \(name) twice."), sheet: "choices", row: record.row)
    }
    lists[list, default: []].append((name, Self.words("label", in: record)))
    remarkOnColumns(of: record, otherThan: ["list_name", "name", "label"], sheet: "choices")
  }

  /// Returns the group that is open after the row.
  private mutating func readQuestion(_ record: Record, in open: Question) -> Question {
    var words = (record.cells["type"] ?? "").split(whereSeparator: \.isWhitespace).map(String.init)
    if words.count >= 2, ["begin", "end", "select"].contains(words[0].lowercased()) {
      words.replaceSubrange(0...1, with: ["\(words[0])_\(words[1])"])
    }
    let type = words.first?.lowercased() ?? ""
    let row = record.row
    if type == "end_group" || type == "end_repeat" {
      if open.parent == nil || (open.kind == .group) != (type == "end_group") {
        findings.error(tr("This \(type) ends nothing that was begun."), row: row)
      }
      return open.parent ?? open
    }
    if type == "date", words.count > 1 {
      findings.unsupported(tr("Write this type as dateTime."), row: row)
    }
    guard let kind = Self.kinds[type] else {
      if Self.metadata.contains(type) || (type.isEmpty && record.cells["name"] == nil) {
        findings.remark(
          type.isEmpty
            ? tr("It has no type and no name, and is not used.")
            : tr("The type \(type) is left out. Satchel records who signed a report, and when."),
          row: row)
      } else {
        findings.unsupported(
          tr(
            "The type \"\(type)\" is not supported.\(type.suggestion(among: Self.kinds.keys.sorted()))"
          ),
          row: row)
      }
      return open
    }
    let name = record.cells["name"] ?? (kind == .note ? "note_\(row)" : "")
    if name.isEmpty || name.contains(where: \.isWhitespace)
      || open.children.contains(where: { $0.name == name }) || open.lineage.count >= 8
    {
      findings.error(
        tr(
          "It needs a name with no spaces that nothing else in its group has, and at most 8 groups round it."
        ),
        row: row)
      if open.lineage.count >= 8 { return open }
    }
    let question = Question(kind, name: name, row: row, cells: record.cells, in: open)
    question.label = Self.words("label", in: record)
    question.hint = Self.words("hint", in: record)
    if kind == .selectOne || kind == .selectMultiple {
      question.choices = words.dropFirst().first.flatMap { lists[$0] } ?? []
      if question.choices.isEmpty {
        findings.error(
          tr("The sheet choices has no list \(words.dropFirst().first ?? tr("for it"))."), row: row)
      }
      if words.count > 2 {
        question.hasLostCondition = true
        findings.unsupported(
          tr(
            "\(words[2...].joined(separator: " ")) is not supported. Add a choice and a text question."
          ),
          row: row)
      }
    }
    readColumns(of: question, record)
    return kind == .group || kind == .repeating ? question : open
  }

  private mutating func readColumns(of question: Question, _ record: Record) {
    let required = record.cells["required"]?.lowercased() ?? "no"
    let row = record.row
    question.isRequired = ["yes", "true", "true()", "1"].contains(required)
    let negatives = ["no", "false", "false()", "0"]
    if !question.isRequired, !negatives.contains(required) {
      findings.unsupported(tr("required must be yes or no."), row: row)
    }
    if question.isRequired,
      !question.holdsAnswer || question.kind == .group || question.kind == .repeating
    {
      if question.kind == .note {
        findings.unsupported(tr("A required note, which bars the way, is not supported."), row: row)
      } else {
        findings.remark(tr("A photo, group or repeat is never required."), row: row)
      }
      question.isRequired = false
    }
    if (question.label + question.hint).contains(where: { $0.text.contains("${") }) {
      findings.remark(tr("${…} in a label or hint is shown as it is written."), row: row)
    }
    for column in record.headings where Self.isLogic(column) {
      guard let cell = record.cells[column],
        column == "default" || !negatives.contains(cell.lowercased())
      else { continue }
      findings.unsupported(tr("The column \(column) is not supported."), row: row)
      if column == "disabled" || column.contains("relevan") { question.hasLostCondition = true }
    }
    if record.cells["appearance"]?.contains("search(") == true {
      findings.unsupported(tr("search() is not supported."), row: row)
      question.hasLostCondition = true
    }
    remarkOnColumns(
      of: record,
      otherThan: Self.logicColumns.union([
        "type", "name", "label", "hint", "required", "relevant", "constraint",
      ]), sheet: "survey")
  }

  private static func isLogic(_ column: String) -> Bool {
    logicColumns.contains(column)
      || (column.hasPrefix("bind:") && !column.contains("msg") && !column.contains("max-pixels"))
  }

  private mutating func remarkOnColumns(
    of record: Record, otherThan used: Set<String>, sheet: String
  ) {
    let unused = record.headings.filter {
      record.cells[$0] != nil && !used.contains($0.prefix { $0 != ":" }.trimmed)
    }
    if !unused.isEmpty {
      findings.remark(
        tr("Not used: \(unused.joined(separator: ", "))."), sheet: sheet, row: record.row)
    }
  }

  /// From `label`, `label::Kiswahili (sw)` and the like.
  private static func words(_ column: String, in record: Record) -> Question.Words {
    record.headings.filter { $0.prefix { $0 != ":" }.trimmed == column }.compactMap { heading in
      record.cells[heading].map {
        (String(heading.drop { $0 != ":" }.drop { $0 == ":" }).languageCode, $0)
      }
    }
  }

}
