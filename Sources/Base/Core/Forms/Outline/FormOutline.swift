/// One version of a form as a tree of its questions, with their types, words and choices. It is
/// worked out once, so that reports can be read with no form run.
package struct FormOutline: Sendable {
  /// How much of the form is wanted. Its words take longer than all the rest.
  package enum Detail: Hashable, Sendable {
    case bare
    /// With labels and choices. Nil is the form's own language.
    case worded(language: String?)
  }

  package let form: Form
  package let root: OutlineItem
  package var moves = QuestionMoves()

  package init(of form: Form, root: OutlineItem) {
    self.form = form
    self.root = root
  }

  /// The answers in the same shape, with each choice's label in place of its name.
  ///
  /// - Parameter runningForm: Is asked for the label of a choice that the outline cannot know.
  package func labelling(
    _ answers: JSONValue, runningForm: (_ choice: String, _ place: [String]) -> String?
  ) -> JSONValue {
    var place: [String] = []

    func labelled(_ value: JSONValue, as item: OutlineItem) -> JSONValue {
      switch value {
      case .null: return value
      case .object(let object):
        return .object(
          object.mapValues { key, answer in
            guard let child = item[key], child.hasChoices else { return answer }
            place.append(key)
            defer { place.removeLast() }
            return labelled(answer, as: child)
          })
      case .array(let entries) where item.kind == .repeating:
        return .array(
          entries.enumerated().map { position, entry in
            place.append(String(position))
            defer { place.removeLast() }
            return labelled(entry, as: item)
          })
      case .array(let chosen): return .array(chosen.map { labelled($0, as: item) })
      default:
        guard let choices = item.choices else { return value }
        let choice = value.plainText
        let label =
          choices.label(of: choice) ?? (choices.isPartial ? runningForm(choice, place) : nil)
        return label.map { $0 == choice ? value : .string($0) } ?? value
      }
    }
    return labelled(answers, as: root)
  }
}
