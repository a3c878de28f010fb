import SatchelCore
import SatchelXForms

/// Questions whose answers are picked.
extension PromptControls {
  /// These ask for choices side by side. A table's rows keep their own labels, since a heading far
  /// above is of no use on a small screen.
  private static let packedAppearances = [
    "likert", "list", "list-nolabel", "columns", "compact", "horizontal", "quickcompact",
    "no-buttons",
  ]

  func choices(_ prompt: Prompt) -> HTML {
    if prompt.kind == .acknowledge { return box("OK", "\(tr("OK"))", of: prompt) }
    // It is only the heading of such a table.
    if prompt.appearances.contains("label") { return "" }
    if prompt.kind == .rank { return ranking(prompt) }
    if prompt.kind == .selectOne, prompt.appearances.contains("minimal"), prompt.matchCount == nil {
      return menu(prompt)
    }
    let boxes = prompt.options.map { box($0.value, label(of: $0), of: prompt) }
    let isPacked = prompt.appearances.contains { word in
      Self.packedAppearances.contains(where: word.hasPrefix)
    }
    let none: HTML = #"<p class="empty">\#(tr("There is nothing to choose from."))</p>"#
    return """
      \(search(prompt))<div class="choices\(if: isPacked, " packed")">\(boxes)</div>\
      \(if: boxes.isEmpty && prompt.matchCount == nil, none)\(clear(prompt))
      """
  }

  /// A few steps are buttons. Unlike a slider, they can be left unanswered.
  func range(_ prompt: Prompt, from start: Double, to end: Double, by step: Double) -> HTML {
    func text(_ number: Double) -> String {
      let rounded = (number * 1e9).rounded() / 1e9
      return Int(exactly: rounded).map(String.init) ?? rounded.description
    }
    let mostButtons = 21.0
    let count = ((end - start) / step).magnitude + 1e-9
    guard count < mostButtons else {
      return field(
        prompt,
        #"<small>\#(tr("From \(text(start)) to \(text(end))"))</small><input type="text" autocomplete="off" value="\#(prompt.answerText)">"#
      )
    }
    let values = (0...Int(count)).map {
      text(start + Double($0) * step.magnitude * (end < start ? -1 : 1))
    }
    return fieldset(
      prompt,
      #"<div class="choices packed">\#(values.map { box($0, "\($0)", of: prompt) })</div>\#(clear(prompt))"#
    )
  }

  private func label(of option: Prompt.Option) -> HTML {
    let text: HTML =
      option.label.words == nil ? "<bdi>\(option.value)</bdi>" : words(option.label.words)
    return "<span>\(text)\(media(of: option.label))</span>"
  }

  private func box(_ value: String, _ label: HTML, of prompt: Prompt) -> HTML {
    let isMany = prompt.kind == .selectMany || prompt.kind == .acknowledge
    let isChosen = prompt.answer?.array?.contains(.string(value)) ?? (prompt.answerText == value)
    return """
      <label class="choice" data-key="\(value)"><input type="\(isMany ? "checkbox" : "radio")" name="\(prompt.name)" \
      value="\(value)" \(if: isChosen, "checked") \(if: prompt.isReadOnly, "disabled")>\(label)</label>
      """
  }

  /// An answer that another has since made impossible cannot be unticked, since it is not shown.
  private func clear(_ prompt: Prompt) -> HTML {
    let isNeeded =
      prompt.kind != .selectMany
      || problems[prompt.name]?.contains { $0.kind == .notOffered } == true
    return
      "\(if: isNeeded && prompt.answer != nil && !prompt.isReadOnly, #"<button type="button" class="small" data-clear>\#(tr("Clear"))</button>"#)"
  }

  private func menu(_ prompt: Prompt) -> HTML {
    let options = prompt.options.map { option -> HTML in
      #"<option value="\#(option.value)" \#(if: option.value == prompt.answerText, "selected")>\#(option.label.words?.plainText ?? option.value)</option>"#
    }
    return """
      <select aria-label="\(prompt.label.words?.plainText ?? "")" \(if: prompt.isReadOnly, "disabled")>\
      <option value="">\(tr("Choose…"))</option>\(options)</select>\(if: !prompt.options.contains { $0.value == prompt.answerText }, clear(prompt))
      """
  }

  private func search(_ prompt: Prompt) -> HTML {
    guard let count = prompt.matchCount else { return "" }
    let note =
      count == 0
      ? tr("Nothing fits.")
      : count > prompt.options.count ? tr("\(count.grouped) in all. Type to narrow them down.") : ""
    return """
      <div class="field"><input type="search" data-search="\(prompt.name)" aria-label="\(tr("Search"))" placeholder="\(tr("Search"))" \
      dir="auto" autocomplete="off" value="\(searches[prompt.name] ?? "")"><small role="status">\(note)</small></div>
      """
  }

  private func ranking(_ prompt: Prompt) -> HTML {
    let order = prompt.answer?.array?.compactMap(\.string) ?? []
    let options = prompt.options.sorted(on: { order.firstIndex(of: $0.value) ?? .max })
    let rows = options.map { option -> HTML in
      """
      <li class="choice" data-key="\(option.value)"><input type="hidden" value="\(option.value)">\(label(of: option))\
      <button type="button" data-move="up" aria-label="\(tr("Move up"))">↑</button>\
      <button type="button" data-move="down" aria-label="\(tr("Move down"))">↓</button></li>
      """
    }
    let keep: HTML = #"<button type="button" data-move="">\#(tr("Keep this order"))</button>"#
    return #"<ol class="ranking">\#(rows)</ol>\#(if: order != options.map(\.value), keep)"#
  }
}
