import SatchelCore
import SatchelDepot

/// The fields with which a person narrows a list.
extension ListQuery {
  func inspectorField(_ people: People) -> HTML {
    Parts.select(
      tr("Inspector"), name: "account", options: [("", tr("Everyone"))] + people.options(),
      chosen: self["account"])
  }

  func formField(_ forms: FormCatalog) -> HTML {
    Parts.select(
      tr("Form"), name: "form", options: [("", tr("All"))] + forms.options, chosen: self["form"])
  }

  /// - Parameter first: Goes before the rest, outside the part that is folded away.
  func reportFields(
    first: HTML = "", people: People, columns: [PlanColumn], questions: [AnswerTable.Column] = [],
    clearing address: String
  ) -> HTML {
    let more: HTML = """
      \(if: !questions.isEmpty, answerFields(questions))<div class="row">\(inspectorField(people))\(Parts.input(tr("Filled in by"), name: "filledBy", value: self["filledBy"]))\(Parts.input(tr("Received from"), name: "from", value: self["from"], type: "date"))
      \(Parts.input(tr("Until"), name: "until", value: self["until"], type: "date"))</div>
      <div class="row">\(Parts.input(tr("Filled in from"), name: "filledFrom", value: self["filledFrom"], type: "date"))
      \(Parts.input(tr("Filled in until"), name: "filledUntil", value: self["filledUntil"], type: "date"))</div>
      <div class="row">\(self["assignment"].map { Parts.input(tr("Assignment"), name: "assignment", value: $0) } ?? "")\(planFields(columns))</div>
      <div class="row">\(Parts.tick(tr("Flagged"), name: "flagged", isOn: self["flagged"] != nil))
      \(Parts.tick(tr("With photos missing"), name: "missing", isOn: self["missing"] != nil))<button>\(tr("Filter"))</button></div>
      """
    let count =
      planValues.count
      + [
        "account", "filledBy", "assignment", "from", "until", "filledFrom", "filledUntil",
        "flagged", "missing",
      ].count {
        self[$0] != nil
      }
    return """
      \(hidden("answer"))<div class="row">\(first)\(Parts.input(tr("Search the answers"), name: "text", value: self["text"], type: "search"))
      <button class="primary">\(tr("Search"))</button>\(if: count > 0 || self["text"] != nil || self["answer"] != nil, #"<a class="button" href="\#(address)">\#(tr("Clear"))</a>"#)</div>
      <details \(if: count > 0, "open")><summary>\(count > 0 ? tr("Filters (\(count) in use)") : tr("Filters"))</summary>\(more)</details>
      """
  }

  /// A menu for a column with few values, and a box for any other.
  func planFields(_ columns: [PlanColumn]) -> [HTML] {
    columns.filter {
      ($0.isDetail && !Assignment.isPosition(column: $0.name))
        || self[Self.planPrefix + $0.name] != nil
    }.map { column in
      let (name, title) = (Self.planPrefix + column.name, Self.title(ofColumn: column.name))
      let chosen = self[name].map { typed in
        column.values?.first { $0.matchKey == typed.matchKey } ?? typed
      }
      guard let values = column.values, chosen.map(values.contains) ?? true else {
        return Parts.input(title, name: name, value: chosen)
      }
      return Parts.select(
        title, name: name, options: [("", tr("Any"))] + values.map { ($0, $0) }, chosen: chosen)
    }
  }
}
