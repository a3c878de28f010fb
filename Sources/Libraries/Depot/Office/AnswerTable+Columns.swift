import SatchelCore
import SatchelFormat

extension AnswerTable {
  /// A question, through all the versions of its form.
  package struct Column: Sendable {
    /// A longer list is typed into, and not chosen from.
    private static let mostChoices = 200

    /// Led by the names of its repeats.
    package let field: String
    package let label: String
    /// The repeat that it is in, or else empty.
    package let table: String
    package let kind: AnswerKind
    package let isAsked: Bool
    /// In the form's order. Empty if there are many.
    package let choices: [(value: String, label: String)]
    /// Whether its words are in another language than those of the index.
    let isTranslated: Bool
    /// What it was called before it was renamed.
    let formerNames: [String]

    /// A repeat holds the number of its entries.
    package var holdsNumbers: Bool { (kind.isNumeric && choices.isEmpty) || kind == .repeating }

    func label(ofChoice value: String) -> String? { choices.first { $0.value == value }?.label }

    /// Those outside repeats come first, and among them those that a person is asked.
    static func all(in outlines: [FormOutline], isTranslated: Bool) -> [Self] {
      let moves = Dictionary(grouping: outlines.flatMap(\.moves.all), by: \.newName)
      let all = TableLayout(outlines).questions.map { question in
        Self(
          field: question.name, label: question.heading, table: question.tableName,
          kind: question.column.kind,
          isAsked: question.column.isAsked, choices: choices(among: question.column.choiceLists),
          isTranslated: isTranslated,
          formerNames: Set(moves[question.name]?.map(\.oldName) ?? []).sorted())
      }
      return all.sorted(on: { ($0.table.isEmpty ? 0 : 2) + ($0.isAsked ? 0 : 1) })
    }

    private static func choices(among lists: [ChoiceList]) -> [(value: String, label: String)] {
      guard lists.allSatisfy({ $0.values.count <= mostChoices }) else { return [] }
      var seen = Set<String>()
      return lists.flatMap { list in
        list.values.filter { seen.insert($0).inserted }.map { ($0, list.label(of: $0) ?? $0) }
      }
    }
  }
}

extension AnswerTable.Column: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      field: json.get("field"), label: json.get("label"), table: json.get("table"),
      kind: json.get("kind"),
      isAsked: json.get("asked"),
      choices: Array(zip(json.get("values") as [String], json.get("labels") as [String])),
      isTranslated: json.get("translated"), formerNames: json.get("former"))
  }

  package var json: JSONValue {
    .record([
      "field": field, "label": label, "table": table, "kind": kind, "asked": isAsked,
      "values": choices.map(\.value),
      "labels": choices.map(\.label), "translated": isTranslated, "former": formerNames,
    ])
  }
}

extension [AnswerTable.Column] {
  /// By any name that a version of the form has for it.
  package func column(named typed: String) throws -> AnswerTable.Column {
    let former = flatMap { column in column.formerNames.map { (name: $0, column: column) } }
    do { return try question(named: typed, by: \.field) } catch {
      guard let renamed = try? former.question(named: typed, by: \.name) else { throw error }
      return renamed.column
    }
  }
}
