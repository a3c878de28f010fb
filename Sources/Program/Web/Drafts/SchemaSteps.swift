import SatchelCore
import SatchelDevice

/// Draws a form's fields from its schema.
struct SchemaSteps: FormSteps {
  private let open: OpenDraft
  private let layout: FormLayout
  private let payload: JSONValue
  private let links: DraftLinks
  private let hidden: [String]
  private let faults: [FieldFault]

  /// - Parameter isChecking: Until then, a question that is not yet answered is not a fault.
  init(_ open: OpenDraft, links: DraftLinks, isChecking: Bool) {
    self.open = open
    self.links = links
    layout = FormLayout(open.rules.form, language: open.rules.context.screen?.language)
    payload = open.draft.payload
    let applicable = layout.form.applicable(payload)
    hidden = applicable.hidden
    faults = layout.form.schema.faults(in: applicable.payload).filter {
      isChecking
        || applicable.payload.value(at: $0.field.split(separator: ".").map(String.init)) != nil
    }
  }

  var relevance: [Bool] { layout.steps.map { _ in true } }
  var languages: [String] { layout.languages.isEmpty ? [] : [""] + layout.languages }
  var language: String? { layout.language }
  var asksForPhotos: Bool { false }

  func title(ofStep step: Int) -> String { layout.steps[step].title }
  func step(of field: String) -> Int? { layout.step(of: field) }
  func state(ofStep step: Int) -> JSONValue {
    .record([
      "hidden": hidden, "faults": faults.map { FieldFault($0.field, Parts.fault($0.reason)) },
    ])
  }
  func firstFault(onStep step: Int) -> String? { nil }

  func html(ofStep step: Int) -> HTML {
    "\(layout.steps[step].fields.compactMap(layout.form.root.field).map { control($0, name: $0.path, place: $0.path) })"
  }

  func finish() throws -> FinishedContent {
    var finished = try open.rules.finish(open.draft.content)
    finished.faults = finished.faults.map(open.rules.wording(of: finished.content).sentence)
    return finished
  }

  /// - Parameters:
  ///   - name: Its path in the form.
  ///   - place: Its path in the answers, with the positions in lists.
  private func control(_ field: FormField, name: [String], place: [String]) -> HTML {
    let key = name.joined(separator: ".")
    let dotted = place.joined(separator: ".")
    let value = payload.value(at: place)
    let title: HTML =
      "<bdi>\(layout.label(key) ?? field.schema["title"]?.string ?? name.last ?? "")</bdi>"
    let hint: HTML =
      (layout.label(key + "#hint") ?? field.schema["description"]?.string).map {
        #"<small dir="auto">\#($0)</small>"#
      } ?? ""
    let opening: HTML =
      #"class="question" data-field="\#(dotted)" data-path="\#(place.json)" \#(if: hidden.contains(dotted), "hidden")"#
    let fault: HTML =
      #"<p class="fault" role="alert" dir="auto">\#(faults.filter { $0.field == dotted }.map { Parts.fault($0.reason) }.joined(separator: " "))</p>"#
    func group(_ body: HTML) -> HTML {
      "<fieldset \(opening)><legend>\(title)</legend>\(hint)\(body)\(fault)</fieldset>"
    }
    func children(of parent: FormField, at place: [String]) -> [HTML] {
      parent.children.map {
        control($0, name: name + $0.path.suffix(1), place: place + $0.path.suffix(1))
      }
    }
    if field.types == ["null"] {
      return #"<div \#(opening)><p class="notice">\#(title)\#(hint)</p></div>"#
    }
    if !field.children.isEmpty {

      return group(
        #"\#(if: field.isPosition, #"<button type="button" data-locate>\#(tr("Use my position"))</button><p class="guidance" role="alert"></p>"#)\#(children(of: field, at: place))"#
      )
    }
    if let entry = field.entry, !entry.children.isEmpty {
      let entries = (value?.array ?? []).indices.map { index -> HTML in
        let remove = Parts.button(
          tr("Remove"),
          posting: links("remove-entry", ["path": (place + [String(index)]).json]),
          confirming: tr("Remove number \(index + 1) and its answers?"))
        return
          "<fieldset><legend>\(index + 1)</legend>\(children(of: entry, at: place + [String(index)]))\(remove)</fieldset>"
      }
      return group(
        "\(entries)\(Parts.button(tr("Add one"), posting: links("add-entry", ["path": place.json])))"
      )
    }
    let options =
      field.types.contains("boolean")
      ? [(.bool(true), tr("Yes")), (.bool(false), tr("No"))] : (field.entry ?? field).choices
    if !options.isEmpty {
      let boxes = options.map { option, words -> HTML in
        let text = option.string ?? option.description
        return """
          <label class="choice"><input type="\(field.entry == nil ? "radio" : "checkbox")" name="\(dotted)" value="\(text)" \(if: value == option || value?.array?.contains(option) == true, "checked")>
          <bdi>\(layout.label("\(key).\(text)") ?? words ?? text)</bdi></label>
          """
      }
      return group(
        #"\#(boxes)\#(if: field.entry == nil, #"<button type="button" class="small" data-clear>\#(tr("Clear"))</button>"#)"#
      )
    }
    return
      #"<div \#(opening)><label class="field">\#(title)\#(hint)\#(input(for: field, value: value))</label>\#(fault)</div>"#
  }

  private func input(for field: FormField, value: JSONValue?) -> HTML {
    let text = (value?.array ?? value.map { [$0] } ?? []).map { $0.string ?? $0.description }
      .joined(separator: "\n")
    if let (type, length) = [
      "date": ("date", 10), "time": ("time", 5), "date-time": ("datetime-local", 16),
    ][field.schema["format"]?.string ?? ""] {
      return #"<input type="\#(type)" value="\#(text.prefix(length))">"#
    }
    if field.entry != nil || text.contains(where: \.isNewline)
      || field.schema["maxLength"]?.number?.int ?? 0 > 200
    {
      // A browser drops the first line break in a text area.
      return
        #"\#(if: field.entry != nil, "<small>\(tr("One on each line"))</small>")<textarea dir="auto" rows="4">\#("\n" + text)</textarea>"#
    }
    // A keypad has no minus sign.
    let isUnsigned = field.schema["minimum"]?.number.map { $0 >= JSONNumber(0) } ?? false
    return
      #"<input type="text" dir="auto" autocomplete="off" inputmode="\#(isUnsigned ? "decimal" : "text")" value="\#(text)">"#
  }
}
