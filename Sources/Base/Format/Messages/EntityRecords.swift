import SatchelCore

extension EntityID {
  package init(list: String, name: String) {
    self.init(derivedFrom: Digest(of: Bytes("\(list) \(name)")))
  }
}

extension EntityChange {
  package var id: EntityID { EntityID(list: list, name: name) }

  /// - Parameter source: Tells its report, or its submission, from all others.
  package func key(from source: some CustomStringConvertible) -> Key {
    Self.key(cutFrom: Digest(of: Bytes("\(source) \(list) \(name)")))
  }

  package static func key(cutFrom hash: Digest) -> Key { String(hash.description.prefix(16)) }
}

extension [EntityChange] {
  /// A change keeps the link that it had in an earlier version of its report (L6).
  ///
  /// - Parameter link: Gives that of a change which is new.
  package func linked(
    following earlier: [EntityChange], orBy link: (EntityChange) throws -> EntityChange.Link
  ) rethrows -> [EntityChange] {
    let known = Dictionary(earlier.map { ($0.id, $0.link) }) { first, _ in first }
    return try map { change in
      var linked = change
      linked.link = try known[change.id] ?? link(change)
      return linked
    }
  }
}

extension ReportOperation {
  /// For one that the depot signs. Nothing says what its author had seen of a row that is new to the
  /// report, so any value that has changed since the row was made is put before a person.
  package mutating func link(_ changes: [EntityChange], following earlier: ReportOperation?) {
    entities = changes.linked(following: earlier?.entities ?? []) { [reportID] in
      EntityChange.Link(key: $0.key(from: reportID))
    }
  }
}

/// A line of `entity-lists/`.
package struct EntityListRecord: Sendable, JSONConvertible {
  package let list: EntityList
  /// Is another each time that the list stops being shared. A device then forgets all its rows.
  package let withdrawn: Int

  package init(_ list: EntityList, withdrawn: Int) {
    self.list = list
    self.withdrawn = withdrawn
  }

  package init(json: JSONValue) throws {
    try self.init(EntityList(json: json), withdrawn: json.get("withdrawn"))
  }

  package var json: JSONValue { list.json.adding(.record(["withdrawn": withdrawn])) }
}

/// A line of `entities/` in a receipt or an invite: a row as it now is, or word that it has gone.
package struct EntityRecord: Sendable, JSONConvertible {
  package let id: EntityID
  package let list: String
  /// Nil if the account may not see it, or if there is none.
  package var row: EntityRow?
  /// The position in the ledger at which it was made, which orders the list.
  package var place = 0
  /// Grows with every change to the row, even one that takes its version down.
  package var served = 0
  /// Whether it is void or erased.
  package var isDeleted = false
  /// Whether an erasure has changed it, so that no older copy may stay in the store's files.
  package var isScrubbed = false

  package init(id: EntityID, list: String) {
    self.id = id
    self.list = list
  }

  package init(json: JSONValue) throws {
    try self.init(id: json.get("id"), list: json.get("list"))
    row = try json.optional("row")
    place = try json.get("place")
    served = try json.get("served")
    isDeleted = json["deleted"] == true
    isScrubbed = json["scrub"] == true
  }

  package var json: JSONValue {
    .sparse([
      "id": id, "list": list, "row": row, "place": place, "served": served,
      "deleted": isDeleted ? true : nil, "scrub": isScrubbed ? true : nil,
    ])
  }
}

extension EntityInput {
  /// The same for the same values, in whatever order. No spreadsheet takes it for a number.
  package static func state(of values: [(property: String, text: String)]) -> String {
    let filled = values.filter { !$0.text.trimmed.isEmpty }.map { [$0.property, $0.text.trimmed] }
    return "s" + Digest(of: filled.sorted(on: { $0[0] }).json.compact).description.prefix(12)
  }
}

extension EntityRow {
  package var state: String { EntityInput.state(of: values.members.map { ($0, $1.string ?? "") }) }
}
