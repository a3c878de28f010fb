/// One field of a form, as its schema describes it.
package struct FormField: Sendable {
  package let path: [String]
  package let schema: JSONValue

  package init(path: [String], schema: JSONValue) {
    self.path = path
    self.schema = schema
  }

  /// The dotted path.
  package var name: String { path.joined(separator: ".") }
  package var title: String { schema["title"]?.string ?? path.last ?? "" }

  package var children: [FormField] {
    (schema["properties"]?.object?.members ?? []).map { FormField(path: path + [$0], schema: $1) }
  }

  package func child(_ key: String) -> FormField? {
    schema["properties"]?[key].map { FormField(path: path + [key], schema: $0) }
  }

  /// The fields below this one that are not themselves groups.
  package var leaves: [FormField] {
    children.flatMap { $0.isGroup ? $0.leaves : [$0] }
  }

  /// One entry of this field, if it is a list. Its own fields are named from the entry.
  package var entry: FormField? { schema["items"].map { FormField(path: [], schema: $0) } }

  /// Whether a dotted name leads to a field, even one inside the entries of a list.
  func describes(_ name: String) -> Bool {
    let candidates = children(leadingTo: name) + (entry?.children(leadingTo: name) ?? [])
    return candidates.contains { child, rest in rest.map(child.describes(_:)) ?? true }
  }

  /// Whether a name with the position of each entry, such as `pumps.0.photo`, leads to a field.
  func describes(inEntries name: String) -> Bool {
    guard let entry else {
      return children(leadingTo: name).contains { child, rest in
        rest.map(child.describes(inEntries:)) ?? true
      }
    }
    let parts = name.split(separator: ".", maxSplits: 1)
    return parts.count == 2 && Int(digits: parts[0].utf8) != nil
      && entry.describes(inEntries: String(parts[1]))
  }

  /// The children with which a dotted name can begin, each with the rest of the name. There can be
  /// several, since a key may itself hold a dot.
  private func children(leadingTo name: String) -> [(child: FormField, rest: String?)] {
    guard let properties = schema["properties"]?.object else { return [] }
    let ends = name.indices.filter { name[$0] == "." } + [name.endIndex]
    let found = ends.compactMap { end in
      properties.position(of: String(name[..<end])).map { ($0, end) }
    }
    return found.sorted { $0.0 < $1.0 }.map { position, end in
      let (key, schema) = properties.members[position]
      let rest = end == name.endIndex ? nil : String(name[end...].dropFirst())
      return (FormField(path: path + [key], schema: schema), rest)
    }
  }

  /// Whether some keys, with the position of each entry, lead to a field.
  package func has(place: [String]) -> Bool {
    place.reduce(Optional(self)) { field, key in field?.entry ?? field?.child(key) } != nil
  }

  /// Whether it has fields of its own.
  package var isGroup: Bool { schema["properties"]?.object?.members.isEmpty == false }

  package var types: [String] {
    schema["type"].map { ($0.array ?? [$0]).compactMap(\.string) } ?? []
  }

  /// The values that a person chooses from, each with its title where the form gives one.
  package var choices: [(value: JSONValue, title: String?)] {
    if let values = schema["enum"]?.array { return values.map { ($0, nil) } }
    return ((schema["oneOf"] ?? schema["anyOf"])?.array ?? []).compactMap { option in
      option["const"].map { ($0, option["title"]?.string) }
    }
  }

  /// The field below this one that a dotted name leads to.
  package func field(at name: String) -> FormField? {
    for (child, rest) in children(leadingTo: name) {
      guard let rest else { return child }
      if let field = child.field(at: rest) { return field }
    }
    // A person's keyboard may compose accents in another way than the form's author's did.
    guard !name.utf8.allSatisfy({ $0 < 0x80 }) else { return nil }
    let prefix = path.isEmpty ? "" : self.name + "."
    return descendants.first { $0.name == prefix + name }
  }

  private var descendants: [FormField] { children.flatMap { [$0] + $0.descendants } }

}
