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
  /// Whether it or anything in it has any.
  let hasChoices: Bool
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
    hasChoices = choices != nil || children.contains(where: \.hasChoices)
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
      if let object = value.object, !object.members.isEmpty || heading.isEmpty {
        let lead = heading.isEmpty ? "" : heading + " › "
        let members = object.members.map { (position: item?.positions[$0.key], member: $0) }
        for (position, (key, answer)) in members.sorted(by: {
          ($0.position ?? .max) < ($1.position ?? .max)
        }) {
          let child = position.flatMap { item?.children[$0] }
          add(answer, as: child, under: lead + (child?.label ?? key))
        }
      } else if let entries = value.array, entries.contains(where: { $0.object != nil }) {
        for (number, entry) in zip(1..., entries) {
          add(entry, as: item, under: heading.isEmpty ? "\(number)" : "\(heading) › \(number)")
        }
      } else if let chosen = value.array {
        lines.append((heading, chosen.map { words(of: $0, as: item) }.joined(separator: ", ")))
      } else {
        lines.append((heading, words(of: value, as: item)))
      }
    }

    func words(of answer: JSONValue, as item: OutlineItem?) -> String {
      let text = answer.readable ?? answer.plainText
      return item?.choices?.label(of: answer.plainText).map { "\($0) (\(text))" } ?? text
    }
    add(answers, as: self, under: "")
    return lines
  }
}
