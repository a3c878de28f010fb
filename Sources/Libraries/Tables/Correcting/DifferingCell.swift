import SatchelCore
import SatchelFormat

/// A cell of a person's table that is not as it was exported.
struct DifferingCell: Sendable {
  struct Place {
    let report: ReportRow
    let entry: TableRow.Entry
    let row: Int
    let layout: TableLayout
  }

  let cell: Sheet.Cell
  let exported: JSONValue
  let report: ReportID
  let row: Int
  /// Its heading, led by the name of its repeat.
  let column: String
  /// Empty unless its question has some.
  let choices: [ChoiceList]
  private let kind: AnswerKind
  private let form: Form
  private let keys: [String]
  /// The question that has its answer, if it only says whether one choice was made.
  private var splitFrom: String?
  /// Whether it was exported by its choices' labels.
  private let isLabelled: Bool

  /// Nil for a cell that holds no answer, or only points to some.
  init?(
    _ cell: Sheet.Cell, _ exported: JSONValue, under heading: FlatTable.Heading, at place: Place
  ) {
    let table = place.layout.tables[place.entry.table]
    let index: Int
    var part: [String] = []
    switch heading.source {
    case .own, .plan: return nil
    case .answer(let own): index = own
    case .part(let own, let key): (index, part) = (own, [key])
    case .choice(let own, _): (index, splitFrom) = (own, table.columns[own].name)
    }
    let question = table.columns[index]
    // A workbook says where a repeat's rows are, and a table with photos where a file is.
    if question.table != nil, exported.entries != nil, !cell.text.isEmpty, !cell.text.hasPrefix("[")
    {
      return nil
    }
    if question.kind == .file, cell.text.contains("\(place.report.id)/") { return nil }

    self.cell = cell
    self.exported = exported
    report = place.report.id
    row = place.row
    column = table.name.isEmpty ? heading.name : "\(table.name).\(heading.name)"
    choices = splitFrom == nil ? question.choiceLists : []
    kind = heading.kind
    form = place.report.answers.form
    keys = place.report.table.place(of: question, in: place.entry, place.layout) + part
    isLabelled = place.report.labelled != nil
  }

  /// Fails if what the person means is in doubt.
  func correction(order: DateOrder?, decimalMark: DecimalMark?) throws -> Correction.Cell {
    if let reason = cell.fault ?? cell.spoilage ?? obstacle { throw SatchelError.invalid(reason) }
    let texts = cell.text.isEmpty ? [] : listed ?? [name(of: typed(order, decimalMark))]
    return Correction.Cell(at: keys, on: form, texts: texts, row: row, column: column)
  }

  private var obstacle: String? {
    if let splitFrom {
      return tr(
        "It only repeats the column \(splitFrom). Put it back as it was, and change that one.")
    }
    guard kind.canBeTyped else {
      return tr(
        "A file, or a repeat as a whole, cannot be corrected in a cell. A workbook has a sheet for each repeat."
      )
    }
    let old = exported.string ?? ""
    let hadLead =
      old.count > 1 && (old.hasPrefix("0") || old.hasPrefix("+"))
      && old.dropFirst().utf8.allSatisfy(\.isDigit)
    guard hadLead, choices.isEmpty, !cell.isText, !cell.text.isEmpty,
      cell.text.utf8.allSatisfy(\.isDigit), cell.text.count < old.count,
      !cell.text.hasPrefix("0")
    else { return nil }
    return tr(
      "It was \(old.abridged(to: 40)), so \(cell.text) may have lost its first signs. Format the cell as text, and type it in again."
    )
  }

  /// Several choices are exported as JSON, and can be typed with commas between them.
  private var listed: [String]? {
    guard kind == .list else { return nil }
    if let items = (try? JSONValue(parsing: Bytes(cell.text)))?.array {
      return items.map { name(of: $0.plainText) }
    }
    let whole = name(of: cell.unguarded)
    return whole != cell.unguarded ? [whole] : whole.listedItems.map(name(of:))
  }

  /// What is no label stays as it is, for the form to match.
  private func name(of label: String) -> String {
    guard isLabelled else { return label }
    let names = choices.lazy.compactMap { list in
      list.values.named(label) { list.label(of: $0) ?? $0 }
    }
    return names.first ?? label
  }

  /// As its form takes it.
  private func typed(_ order: DateOrder?, _ decimalMark: DecimalMark?) -> String {
    let text = cell.unguarded
    switch kind {
    case .integer, .decimal:
      let custom: NumberCustom = decimalMark == .comma ? .decimalComma : .unknown
      let spelling = NumberSpelling(cell.number ?? text, custom: custom)
      let grouped =
        decimalMark == .comma
        ? NumberSpelling(text, custom: .groupingPoint).readings : spelling.readings
      return cell.number ?? (decimalMark == nil ? nil : grouped?.whole) ?? spelling.number?.literal
        ?? text
    case .date: return day(in: order)?.description ?? text
    case .time, .dateTime:
      guard LocalTime(text) == nil, LocalTime("1970-01-01T\(text)") == nil,
        let seconds = SpeltMoment(cell.momentText)?.seconds
      else { return text }
      // It stays in the zone where it was filled in.
      let old = exported.string ?? ""
      let zone = (LocalTime(old) ?? LocalTime("1970-01-01T\(old)"))?.description.dropFirst(23) ?? ""
      let time =
        "\(Timestamp(milliseconds: seconds * 1000).description.dropFirst(11).prefix(8)).000\(zone)"
      return kind == .time ? time : day(in: order).map { "\($0)T\(time)" } ?? text
    default: return text
    }
  }

  private func day(in order: DateOrder?) -> CalendarDay? {
    let spelling = DateSpelling(cell.text, isMonthFirst: order.map { $0 == .monthFirst })
    return cell.day ?? order.flatMap { $0 == .dayFirst ? spelling.dayFirst : spelling.monthFirst }
      ?? spelling.certain
  }
}
