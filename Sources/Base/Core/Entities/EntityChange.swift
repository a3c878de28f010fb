/// What one report, or one person at the office, does to one row of an entity list.
package struct EntityChange: Equatable, Sendable {
  /// Tells a change from all others to its row. Correcting its report does not change it.
  package typealias Key = String

  /// Where a change stands among those to its row (L3).
  package struct Link: Equatable, Sendable {
    package var key: Key = ""
    /// The last changes that its author had seen.
    package var base: [Key] = []
    /// The version of the row that its form was shown. Zero if it was shown none.
    package var version = 0
    /// Stands in for `base` where a phone had a version that its laptop had never served.
    package var trunk: Int?
    /// A phone's name for its own run of updates to the row.
    package var branch: String?
    /// How many updates of that run come before it.
    package var step = 0

    package init(key: Key = "", base: [Key] = []) {
      self.key = key
      self.base = base
    }
  }

  /// The label is merged and disputed just as a property is, so it stands among them.
  package static let label = "label"

  package let list: String
  package let name: String
  /// Whether it makes the row, if there is none yet.
  package var creates: Bool
  /// Each is text. Empty text clears a property.
  package var values: JSONObject
  package var link = Link()

  package init(list: String, name: String, creates: Bool, values: JSONObject) {
    self.list = list
    self.name = name
    self.creates = creates
    self.values = values
  }

  /// A form lists several choices with spaces between them, so a row's name has none.
  package static func isName(_ name: String) -> Bool {
    Name.lengths.contains(name.unicodeScalars.count) && !name.hasControlCharacters
      && !name.unicodeScalars.contains(where: \.properties.isWhitespace)
  }

  package static func isUUID(_ name: String) -> Bool { EntityID(name.lowercased()) != nil }

  package static func fits(_ value: JSONValue) -> Bool {
    let most = Limit.entityValueBytes.maximum
    return value.mostBytes <= most || value.compact.count <= most
  }

  /// Whether it keeps to the limits. Any other is passed over, since a change decides no verdict.
  package var isSound: Bool {
    EntityList.isName(list) && Self.isName(name)
      && values.members.count <= Limit.entityProperties.maximum + 1
      && values.members.allSatisfy { key, value in
        value.string != nil && Self.fits(value)
          && (key == Self.label ? value != "" : EntityList.isProperty(key))
      }
      && (!creates || values[Self.label] != nil)
  }
}

extension EntityChange.Link: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(key: json.get("key"), base: json.optional("base") ?? [])
    version = try json.optional("version") ?? 0
    trunk = try json.optional("trunk")
    branch = try json.optional("branch")
    step = try json.optional("step") ?? 0
    let longestKey = 64
    guard key.utf8.count <= longestKey else { throw JSONValue.expected(tr("hex digits")) }
  }

  package var json: JSONValue {
    .sparse([
      "key": key, "base": base.isEmpty ? nil : base, "version": version == 0 ? nil : version,
      "trunk": trunk, "branch": branch, "step": step == 0 ? nil : step,
    ])
  }
}

extension EntityChange: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      list: json.get("list"), name: json.get("name"), creates: json["create"] == true,
      values: json.get("values"))
    link = try Link(json: json)
  }

  package var json: JSONValue {
    JSONValue.sparse([
      "list": list, "name": name, "create": creates ? true : nil, "values": values,
    ]).adding(link.json)
  }
}
