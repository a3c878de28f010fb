import SatchelApp
import SatchelCore
import SatchelDepot

/// The fields with which a person narrows a list by its answers, and chooses its columns.
extension ListQuery {
  private static var comparisons: [(value: String, title: String)] {
    [
      ("=", tr("is")), ("!=", tr("is not")), (">", tr("is above")), (">=", tr("is at least")),
      ("<", tr("is below")),
      ("<=", tr("is at most")), ("=" + presenceMark, tr("has no answer")),
      ("!=" + presenceMark, tr("has an answer")),
    ]
  }

  /// One more condition.
  func answerFields(_ columns: [AnswerTable.Column]) -> HTML {
    """
    <div class="row">\(Parts.select(tr("Question"), name: "question", options: [("", tr("Any"))] + columns.options))
    \(Parts.select(tr("Its answer"), name: "is", options: Self.comparisons))\(Parts.input(tr("Value"), name: "value"))</div>
    """
  }

  /// The conditions that are in use, each with a link that takes it away.
  func conditions(among columns: [AnswerTable.Column], on page: String) throws -> HTML {
    let links = try all("answer").map { text -> HTML in
      let words = try Self.sentence(for: AnswerCondition(parsing: text), among: columns)
      return
        #"<a href="\#(link(page, without: text))" aria-label="\#(tr("Take away: \(words)"))"><bdi>\#(words)</bdi> ×</a>"#
    }
    return "\(if: !links.isEmpty, #"<div class="tabs pills conditions">\#(links)</div>"#)"
  }

  static func sentence(for condition: AnswerCondition, among columns: [AnswerTable.Column])
    -> String
  {
    let column = try? columns.column(named: condition.field)
    let sign = condition.comparison.rawValue + (condition.value.isEmpty ? presenceMark : "")
    let value = column?.choices.first { $0.value == condition.value }?.label ?? condition.value
    let parts = [
      column?.label ?? condition.field, comparisons.first { $0.value == sign }?.title ?? "", value,
    ]
    return parts.map { $0.abridged(to: 60) }.joined(separator: " ").trimmed
  }

  /// Those that the person has chosen. Otherwise all outside repeats, led by those that the list is narrowed by.
  func shown(among columns: [AnswerTable.Column]) -> [AnswerTable.Column] {
    let chosen = Set(all("show"))
    let narrowing = all("answer").compactMap {
      try? columns.column(named: AnswerCondition(parsing: $0).field).field
    }
    let rest = columns.filter {
      !narrowing.contains($0.field)
        && (chosen.isEmpty ? $0.table.isEmpty : chosen.contains($0.field))
    }
    return columns.filter { narrowing.contains($0.field) } + rest
  }

  func columnChooser(_ columns: [AnswerTable.Column]) -> HTML {
    let chosen = Set(all("show"))
    let ticks = columns.map { column -> HTML in
      """
      <label class="tick"><input type="checkbox" name="show" value="\(column.field)" \(if: chosen.contains(column.field), "checked")> \
      <bdi>\(column.label.abridged(to: 100))</bdi></label>
      """
    }
    return """
      <details class="menu"><summary class="button">\(tr("Columns"))</summary><form action="reports">\
      \(Parts.hidden(fields.filter { !["show", "column"].contains($0.name) }))<div class="ticks">\(ticks)</div>
      <div class="buttons"><button class="primary">\(tr("Show these"))</button>\
      <a class="button" href="\(link("reports", ["show": nil, "column": nil]))">\(tr("Show all"))</a></div></form></details>
      """
  }
}

extension [AnswerTable.Column] {
  /// For a menu. Two questions can have one label.
  var options: [(value: String, title: String)] {
    let counts = Dictionary(map { ($0.label.abridged(to: 100), 1) }, uniquingKeysWith: +)
    return map { column in
      let label = column.label.abridged(to: 100)
      return (column.field, counts[label] == 1 ? label : "\(label) (\(column.field))")
    }
  }
}
