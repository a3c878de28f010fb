import SatchelCore
import SatchelXForms

/// Questions whose answers are typed.
extension PromptControls {
  func input(_ prompt: Prompt) -> HTML {
    let text = prompt.answerText
    let appearances = prompt.appearances
    func picker(_ type: String, length: Int) -> HTML {
      #"<input type="\#(type)" value="\#(text.prefix(length))">"#
    }
    switch prompt.kind {
    case .date where appearances.contains("year"):
      return
        #"<input type="text" inputmode="numeric" maxlength="4" placeholder="\#(tr("Year"))" value="\#(text.prefix(4))">"#
    case .date:
      return appearances.contains("month-year")
        ? picker("month", length: 7) : picker("date", length: 10)
    case .time: return picker("time", length: 5)
    case .dateTime: return picker("datetime-local", length: 16)
    case .text where appearances.contains("multiline") || text.contains(where: \.isNewline):
      // A browser drops the first line break in a text area.
      return #"<textarea dir="auto" rows="4">\#("\n" + text)</textarea>"#
    default:
      // A number gets no keypad, which has no minus sign.
      let mode = appearances.contains("numbers") ? "numeric" : "text"
      let type = appearances.contains("masked") ? "password" : "text"
      return
        #"<input type="\#(type)" dir="auto" autocomplete="off" inputmode="\#(mode)" value="\#(text)">"#
    }
  }

  func point(_ prompt: Prompt) -> HTML {
    let parts = [
      ("lat", tr("Latitude")), ("lon", tr("Longitude")), ("altitude", tr("Altitude (m)")),
      ("accuracy", tr("Accuracy (m)")),
    ]
    let inputs = parts.map { key, title -> HTML in
      let value = prompt.answer?[key].map { $0.string ?? $0.description } ?? ""
      return
        #"<label class="field">\#(title)<input type="text" dir="ltr" autocomplete="off" data-part="\#(key)" value="\#(value)"></label>"#
    }
    return #"\#(locating(tr("Use my position")))<div class="parts">\#(inputs)</div>"#
  }

  func line(_ prompt: Prompt) -> HTML {
    let text =
      prompt.answer?.array == nil ? prompt.answerText : prompt.answerText.replacing(";", with: "\n")
    return """
      \(locating(tr("Add my position")))<label class="field"><small>\(tr("One point on each line: its latitude, a space, and its longitude"))</small>\
      <textarea dir="ltr" rows="4">\("\n" + text)</textarea></label>
      """
  }

  private func locating(_ title: String) -> HTML {
    #"<button type="button" data-locate>\#(title)</button><p class="guidance" role="alert" data-keep></p>"#
  }
}
