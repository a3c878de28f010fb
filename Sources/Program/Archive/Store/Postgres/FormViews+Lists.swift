import SatchelCore
import SatchelCrypto

extension FormViews {
  /// Gives each entity list a view, with a column of text for each property.
  func refresh(_ lists: [EntityList]) throws {
    guard !lists.isEmpty else { return }
    try changingSchema {
      for list in lists {
        try refreshView(Digest(of: list.name.json.compact), titled: "list_\(list.name)") {
          Self.columns(of: list, after: $0)
        } query: {
          try query(of: list, columns: $0)
        }
      }
    }
  }

  private static func columns(of list: EntityList, after existing: [ViewLayout.Column])
    -> [ViewLayout.Column]
  {
    var names = Set(
      ["depot", "depot_id", "name", "label", "version", "conflict"] + existing.map(\.name))
    let new = list.properties.filter { property in !existing.contains { $0.path == [property] } }
    return existing
      + new.map {
        ViewLayout.Column(name: ViewLayout.name(for: $0, outside: &names), path: [$0], kind: .text)
      }
  }

  private func query(of list: EntityList, columns: [ViewLayout.Column]) throws -> String {
    let properties = try columns.map {
      ", content -> 'values' ->> \(try connection.literal($0.path[0])) AS \(try connection.identifier($0.name))"
    }
    return """
      SELECT depots.name AS depot, depots.id AS depot_id, content ->> 'name' AS name,
        content -> 'values' ->> 'label' AS label, (content ->> 'version')::bigint AS version,
        content -> 'conflict' IS NOT NULL AS conflict \(properties.joined())
      FROM satchel.entities JOIN satchel.depots ON depots.number = entities.depot
      WHERE list = \(try connection.literal(list.name))
      """
  }
}
