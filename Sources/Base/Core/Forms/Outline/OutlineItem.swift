/// A question, group or repeat in a form's outline.
package final class OutlineItem: Sendable {
  package let key: String
  package let kind: AnswerKind
  package let label: String?
  /// Whether a person is shown it, unlike a calculation or metadata.
  package let isAsked: Bool
  package let choices: ChoiceList?
  /// Of a group, of each entry of a repeat, or the parts of a point.
  package let children: [OutlineItem]
  private let positions: [String: Int]

  package init(
    _ key: String, _ kind: AnswerKind, label: String? = nil, isAsked: Bool = true,
    choices: ChoiceList? = nil, children: [OutlineItem] = []
  ) {
    self.key = key
    self.kind = kind
    self.label = label
    self.isAsked = isAsked
    self.choices = choices
    self.children = children
    positions = Dictionary(zip(children.map(\.key), 0...)) { first, _ in first }
  }

  package subscript(key: String) -> OutlineItem? { positions[key].map { children[$0] } }

  /// The place below it that a name such as `pumps.0.photo` means. A key can hold dots.
  package func place(named name: Substring) -> (item: OutlineItem, keys: [String])? {
    if let child = self[String(name)] { return (child, [child.key]) }
    for dot in name.indices where name[dot] == "." {
      guard let child = self[String(name[..<dot])] else { continue }
      var keys = [child.key]
      var rest = name[dot...].dropFirst()
      if child.kind == .repeating {
        keys.append(String(rest.prefix { $0 != "." }))
        rest = rest.drop { $0 != "." }.dropFirst()
      }
      if let found = child.place(named: rest) { return (found.item, keys + found.keys) }
    }
    return nil
  }

  /// Every answer under its question, in the form's order. A choice has its label and its name.
  package func lines(of answers: JSONValue) -> [(label: String, text: String)] {
    var lines: [(label: String, text: String)] = []

    func add(_ value: JSONValue, as item: OutlineItem?, under heading: String) {
      let lead = heading.isEmpty ? "" : heading + " › "
      if let object = value.object, !object.members.isEmpty || heading.isEmpty {
        for (key, answer) in object.members.sorted(on: { item?.positions[$0.key] ?? .max }) {
          let child = item?[key]
          add(answer, as: child, under: lead + (child?.label ?? key))
        }
      } else if let entries = value.array, entries.contains(where: { $0.object != nil }) {
        for (number, entry) in zip(1..., entries) {
          add(entry, as: item, under: "\(lead)\(number)")
        }
      } else {
        let words = (value.array ?? [value]).map { answer in
          let text = answer.readable ?? answer.plainText
          return item?.choices?.label(of: answer.plainText).map { "\($0) (\(text))" } ?? text
        }
        lines.append((heading, words.joined(separator: ", ")))
      }
    }
    add(answers, as: self, under: "")
    return lines
  }
}
