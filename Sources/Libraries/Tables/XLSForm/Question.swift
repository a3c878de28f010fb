import SatchelCore

/// One row of an XLSForm's `survey` sheet: a question, a group or a repeat.
final class Question {
  enum Kind: Equatable {
    case text, integer, decimal, date, time, dateTime, geopoint, image, note, group, repeating
    case selectOne, selectMultiple
  }

  /// Words by language. The empty language is that of a column with none.
  typealias Words = [(language: String, text: String)]

  let kind: Kind
  let name: String
  let row: Int
  /// The row's cells, by heading.
  let cells: [String: String]
  private(set) unowned var parent: Question?
  private(set) var children: [Question] = []
  var label: Words = []
  var hint: Words = []
  var choices: [(name: String, label: Words)] = []
  var isRequired = false
  /// Whether something that could let a person pass over it has been left out.
  var hasLostCondition = false

  init(_ kind: Kind, name: String, row: Int, cells: [String: String], in parent: Question?) {
    self.kind = kind
    self.name = name
    self.row = row
    self.cells = cells
    self.parent = parent
    parent?.children.append(self)
  }

  /// From the top down, with itself and without the form's root.
  var lineage: [Question] { parent.map { $0.lineage + [self] } ?? [] }
  var dottedName: String { lineage.map(\.name).joined(separator: ".") }
  var descendants: [Question] { children.flatMap { [$0] + $0.descendants } }
  /// The repeats that it lies in, from the outside in. Each entry of a repeat is a scope of its own.
  var repeats: [Question] { lineage.dropLast().filter { $0.kind == .repeating } }
  /// Its path from the innermost scope.
  var pathInScope: [String] {
    Array(lineage.dropLast().reversed().prefix { $0.kind != .repeating }.reversed()).map(\.name) + [
      name
    ]
  }
  /// All that must hold for it to be relevant, as far as its words tell.
  var conditionTexts: Set<String> {
    let texts = lineage.compactMap { $0.cells["relevant"] }
    // Not translated: these are operators.
    let parts = texts.flatMap { $0.contains(" or ") ? [$0[...]] : $0.split(separator: " and ") }
    return Set(parts.map { $0.filter { !$0.isWhitespace } })
  }

  /// Whether an answer to it is part of the payload.
  var holdsAnswer: Bool { kind != .image && kind != .note }
}

/// What a conversion has to tell the form's author, by sheet and row.
struct Findings {
  /// What would change which answers are asked for or valid.
  private(set) var unsupported: [FieldFault] = []
  /// What changes only the look, or is recorded anyway.
  private(set) var remarks: [FieldFault] = []
  /// Slips that no reading of the form can mend.
  private(set) var errors: [FieldFault] = []

  mutating func unsupported(_ reason: String, sheet: String = "survey", row: Int) {
    unsupported.append(FieldFault(tr("sheet \(sheet), row \(row)"), reason))
  }
  mutating func remark(_ reason: String, sheet: String = "survey", row: Int) {
    remarks.append(FieldFault(tr("sheet \(sheet), row \(row)"), reason))
  }
  mutating func error(_ reason: String, sheet: String = "survey", row: Int) {
    errors.append(FieldFault(tr("sheet \(sheet), row \(row)"), reason))
  }
}
