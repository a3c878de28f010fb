import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelFormat

/// Correcting one answer. `corrections.js` shows its form over the page on which the answer was pressed.
struct CorrectionPage: ConsolePart {
  /// A longer list is typed into, and not chosen from.
  private static let mostChoices = 200

  let screen: ConsoleScreen

  /// An answer that can be pressed.
  static func opener(_ text: String, for field: String, of report: ReportID) -> HTML {
    let label: HTML = #"aria-label="\#(tr("No answer"))""#
    return
      #"<a class="correctable" href="\#(link("correct", ["id": report, "field": field]))" \#(if: text.isEmpty, label)>\#(text)</a>"#
  }

  func ask() throws -> Response {
    let (id, answer) = try answer()
    let address = link("correct", ["id": id, "field": request["field"], "head": answer.revision])
    return try screen.show(
      tr("Correct an answer"),
      """
      <form method="post" action="\(address)" data-correction>\(control(for: answer))\(screen.signature(needingReason: true))
      <div role="alert"></div><div class="buttons"><button class="primary">\(tr("Save the correction"))</button>\
      <a class="button" href="\(link("report", ["id": id]))" data-close>\(tr("Cancel"))</a></div></form>
      """)
  }

  func correct() throws -> Response {
    let (id, answer) = try answer()
    let texts = request.all("value").map { $0.replacing("\r\n", with: "\n").trimmed }.filter {
      !$0.isEmpty
    }
    let cell = Correction.Cell(at: answer.place, on: answer.form, texts: texts, row: 1, column: "")
    let correction = Correction(of: id, revision: try request.shownRevision(), cells: [cell])
    let corrected = try depot.corrections.apply(
      correction, by: screen.signer(), reason: request.require("reason"))
    let others = corrected?.changes.filter { corrected?.isTyped($0) == false }.map(\.field) ?? []
    let words =
      corrected == nil
      ? tr("No answer differs.")
      : others.isEmpty
        ? tr("The answer is corrected.")
        : tr(
          "The answer is corrected. The form has changed these with it: \(others.joined(separator: ", ").abridged(to: 500))."
        )
    screen.say(words, corrected?.warnings ?? [])
    return request.headers["x-satchel"] == nil
      ? Response(redirect: link("report", ["id": id])) : Uploader.result()
  }

  private func answer() throws -> (ReportID, Corrections.Answer) {
    let id = try screen.reportID()
    return (
      id, try depot.corrections.answer(named: request.require("field"), of: id, in: screen.language)
    )
  }

  private func control(for answer: Corrections.Answer) -> HTML {
    let question = answer.question
    let title = question.label ?? question.key
    let given = answer.value?.chosen ?? []
    var choices =
      question.choices.map { list in
        list.values.map { (value: $0, title: list.label(of: $0) ?? $0) }
      } ?? []
    if question.kind == .boolean { choices = [("true", tr("Yes")), ("false", tr("No"))] }
    guard !choices.isEmpty, choices.count <= Self.mostChoices else {
      return box(titled: title, for: answer)
    }

    // An answer that is not among the choices must not be lost by saving.
    choices += given.filter { value in !choices.contains { $0.value == value } }.map { ($0, $0) }
    guard question.kind == .list else {
      return Parts.select(
        title, name: "value", options: [("", tr("No answer"))] + choices, chosen: given.first)
    }
    let ticks = choices.map { value, title -> HTML in
      #"<label class="tick"><input type="checkbox" name="value" value="\#(value)" \#(if: given.contains(value), "checked")> <bdi>\#(title)</bdi></label>"#
    }
    return
      #"<fieldset><legend><bdi>\#(title)</bdi></legend><div class="ticks">\#(ticks)</div></fieldset>"#
  }

  /// As it can be typed.
  private static func text(of value: JSONValue, _ kind: AnswerKind) -> String {
    if kind == .list { return value.chosen.joined(separator: ", ") }
    guard let parts = value.object?.members, PositionSpelling.keys.starts(with: parts.map(\.key))
    else { return value.plainText }
    return parts.map(\.value.plainText).joined(separator: " ")
  }

  private func box(titled title: String, for answer: Corrections.Answer) -> HTML {
    let text = answer.value.map { Self.text(of: $0, answer.question.kind) } ?? ""
    guard text.contains(where: \.isNewline) else {
      return Parts.input(title, name: "value", value: text)
    }
    return
      #"<label class="field">\#(title)<textarea name="value" rows="6" dir="auto">\#(text)</textarea></label>"#
  }
}
