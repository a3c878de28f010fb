/// How a form is put before a person: its steps, its words, and which fields apply.
package struct FormLayout {
  package let form: Form
  /// Every field is on one of them.
  package let steps: [Form.Step]
  /// The one of its languages that is shown, if any.
  package let language: String?
  private let labels: JSONValue
  private let conditions: [String: Schema]

  package init(_ form: Form, language: String?) {
    self.form = form
    let translations = form.json["labels"]?.object?.members ?? []
    let translation =
      translations.first { $0.key == language }
      ?? translations.first { $0.key.languageCode == language?.languageCode }
    self.language = translation?.key
    labels = translation?.value ?? .emptyObject
    conditions = Dictionary(
      (form.json["showIf"]?.object?.members ?? []).compactMap { name, json in
        (try? Schema(json)).map { (name, $0) }
      }
    ) { first, _ in first }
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
        ? [] : [Form.Step(title: form.steps.isEmpty ? form.title : "More", fields: rest)])
  }

  package var languages: [String] { form.json["labels"]?.object?.keys ?? [] }

  /// - Parameter key: `field`, `field.choice` or `field#hint`.
  package func label(_ key: String) -> String? { labels[key]?.string }

  package func step(of field: String) -> Int? {
    steps.firstIndex {
      $0.fields.contains { field == $0 || field.hasPrefix($0 + ".") || $0.hasPrefix(field + ".") }
    }
  }

  /// The answers that would be signed, and the fields that `showIf` hides. Answers to those are
  /// left out, unless the schema wants them, in which case that field is shown.
  package func applicable(_ payload: JSONValue) -> (payload: JSONValue, hidden: [String]) {
    var wanted = Set<String>()
    while true {
      var kept = payload
      var pruning = Pruning(wanted: wanted)
      // Leaving one answer out can hide another field.
      for _ in 0...conditions.count {
        pruning.hidden = []
        let next =
          pruned(kept, of: form.root, name: [], place: [], scope: kept, &pruning) ?? .emptyObject
        if next == kept { break }
        kept = next
      }
      let faults = form.schema.faults(in: kept)
      let missed = pruning.hidden.filter { name in
        faults.contains { $0.field == name || $0.field.hasPrefix(name + ".") }
      }
      if missed.isEmpty { return (kept, pruning.hidden) }
      wanted.formUnion(missed)
    }
  }

  private struct Pruning {
    let wanted: Set<String>
    var hidden: [String] = []
  }

  private func pruned(
    _ value: JSONValue?, of field: FormField, name: [String], place: [String], scope: JSONValue,
    _ pruning: inout Pruning
  ) -> JSONValue? {
    if let condition = conditions[name.joined(separator: ".")],
      !condition.faults(in: scope).isEmpty,
      !pruning.wanted.contains(place.joined(separator: "."))
    {
      pruning.hidden.append(place.joined(separator: "."))
      return nil
    }
    if let entry = field.entry, let items = value?.array {
      return .array(
        items.enumerated().map {
          pruned(
            $1, of: entry, name: name, place: place + [String($0)], scope: scope.adding($1),
            &pruning) ?? $1
        })
    }
    var object = value?.object
    var hiddenKeys = Set<Bytes>()
    for child in field.children {
      guard let key = child.path.last else { continue }
      let kept = pruned(
        object?[key], of: child, name: name + [key], place: place + [key], scope: scope, &pruning)
      if let kept { object?[key] = kept } else { hiddenKeys.insert(Bytes(key)) }
    }
    // All at once, since each removal from an object takes as long as the object is wide.
    object = object.map {
      JSONObject(unique: $0.members.filter { !hiddenKeys.contains(Bytes($0.key)) })
    }
    return object?.json ?? value
  }
}
