import SatchelCore

extension Filling: FormWords {
  package func title(at place: [String]) -> String? {
    guard let field = form.root.field(atPlace: place) else { return nil }
    // A repeat has no node of its own, and one version of a report may lack another's entries.
    let node = root.node(at: place[...]) ?? root.node(of: field) ?? root
    return markup(field.control?.label, for: node)?.plainText
  }

  package func title(ofChoice value: String, at place: [String]) -> String? {
    guard let node = root.node(at: place[...]), node.field.control?.choices != nil else {
      return nil
    }
    let phrase = evaluator.attempt(for: node) {
      try evaluator.choice(value, of: node).map { try evaluator.label(of: $0, for: node) }
    }
    return markup(phrase.flatMap { $0 }, for: node)?.plainText
  }

  package func isAsked(at place: [String]) -> Bool {
    guard let field = form.root.field(atPlace: place) else { return true }
    return field.isGroup ? field.descendants.contains { $0.control != nil } : field.control != nil
  }
}
