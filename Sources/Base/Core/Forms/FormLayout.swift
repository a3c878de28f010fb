/// How a form is put before a person: its steps and its words.
package struct FormLayout {
  package let form: Form
  /// Every field is on one of them.
  package let steps: [Form.Step]
  /// The one of its languages that is shown, if any.
  package let language: String?
  private let labels: JSONValue

  package init(_ form: Form, language: String?) {
    self.form = form
    let translations = form.json["labels"]
    self.language = language?.language(among: translations?.object?.keys ?? [])
    labels = self.language.flatMap { translations?[$0] } ?? .emptyObject
    let placed = Set(form.steps.flatMap(\.fields))
    let partlyPlaced = Set(
      placed.flatMap { name in name.indices.filter { name[$0] == "." }.map { String(name[..<$0]) } }
    )
    func unplaced(_ field: FormField) -> [String] {
      if placed.contains(field.name) { return [] }
      return partlyPlaced.contains(field.name) ? field.children.flatMap(unplaced) : [field.name]
    }
    let rest = form.root.children.flatMap(unplaced)
    steps =
      form.steps
      + (rest.isEmpty
        ? [] : [Form.Step(title: form.steps.isEmpty ? form.title : tr("More"), fields: rest)])
  }

  package var languages: [String] { form.json["labels"]?.object?.keys ?? [] }

  /// - Parameter key: `field`, `field.choice` or `field#hint`.
  package func label(_ key: String) -> String? { labels[key]?.string }

  package func step(of field: String) -> Int? {
    steps.firstIndex {
      $0.fields.contains { field == $0 || field.hasPrefix($0 + ".") || $0.hasPrefix(field + ".") }
    }
  }
}
