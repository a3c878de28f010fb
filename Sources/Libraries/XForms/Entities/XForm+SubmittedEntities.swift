import SatchelCore

extension XForm {
  /// What a phone's XML does to entity lists. An element that it lacks was not asked.
  func entities(in submission: XMLElement, _ clock: LocalClock) -> [EntityChange] {
    var gatherer = EntityGatherer()
    for declaration in entities {
      let depth = declaration.group.path.count
      for group in submission.elements(at: declaration.group.path) {
        guard let entity = group.first("meta")?.first("entity") else { continue }
        // Each is spelt as a laptop would, so that a correction changes no value by the way.
        let asked = declaration.properties.compactMap { name, field in
          group.elements(at: Array(field.path.dropFirst(depth))).first.map { element in
            let text = element.text.trimmed.isEmpty ? "" : element.text
            return (name, field.type.shaped(text, clock).map(AnswerType.text) ?? text)
          }
        }
        gatherer.add(
          EntityGatherer.Entry(
            declaration: declaration, field: "", label: entity.first("label")?.text ?? "",
            values: asked
          ) { entity[$0]?.trimmed ?? "" })
      }
    }
    return gatherer.changes
  }
}

extension XMLElement {
  fileprivate func elements(at path: [String]) -> [XMLElement] {
    path.reduce([self]) { elements, name in
      elements.flatMap { $0.all(name) }.filter { $0["template"] == nil }
    }
  }
}
