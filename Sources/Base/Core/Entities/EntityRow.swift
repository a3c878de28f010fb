/// One row of an entity list, as the changes so far leave it.
package struct EntityRow: Equatable, Sendable, JSONConvertible {
  static let mostHeads = 20

  package let name: String
  /// How many changes have made it so.
  package var version = 0
  /// The changes that no later one has seen. The next change names them as its base.
  package private(set) var heads: [EntityChange.Key] = []
  /// With the label, and without empty ones.
  package private(set) var values = JSONObject()
  /// Whether a change to it waits for a person.
  package var hasConflict = false

  package init(name: String) { self.name = name }

  package init(json: JSONValue) throws {
    name = try json.get("name")
    version = try json.get("version")
    heads = try json.get("heads")
    values = try json.get("values")
    hasConflict = json["conflict"] == true
  }

  package var json: JSONValue {
    .sparse([
      "name": name, "version": version, "heads": heads, "values": values,
      "conflict": hasConflict ? true : nil,
    ])
  }

  package var label: String { self[EntityChange.label] }

  package subscript(property: String) -> String {
    get { values[property]?.string ?? "" }
    set {
      let hasRoom = values.members.count <= Limit.entityProperties.maximum
      guard hasRoom || values[property] != nil else { return }
      values[property] = newValue.isEmpty ? nil : .string(newValue)
    }
  }

  /// Whether a form would read the same from both, and build on the same changes.
  package func readsAs(_ other: EntityRow?) -> Bool {
    values == other?.values && heads == other?.heads
  }

  /// Counts a change, whose values the caller sets.
  package mutating func advance(to key: EntityChange.Key, from base: [EntityChange.Key]) {
    version += 1
    heads.removeAll(where: base.contains)
    heads.append(key)
    // One that is left out counts as unseen, which can only put more before a person.
    if heads.count > Self.mostHeads { heads.remove(at: Self.mostHeads / 2) }
  }

  /// For a change whose author had seen all that the row has.
  package mutating func apply(_ change: EntityChange) {
    for (property, value) in change.values.members { self[property] = value.string ?? "" }
    advance(to: change.link.key, from: change.link.base)
  }

  /// As commands give it.
  package func json(in list: EntityList) -> JSONValue {
    .record([
      "name": name, "label": label, "version": version,
      "properties": JSONObject(unique: list.properties.map { ($0, self[$0].json) }),
      "conflict": hasConflict,
    ])
  }
}
