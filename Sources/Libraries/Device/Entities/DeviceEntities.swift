import SatchelCore

/// The entity lists as this device has them: the depot's rows, with its own finished reports laid over.
package struct DeviceEntities {
  let store: DeviceStore

  /// A list by its name as a person types it, with its rows in their order.
  package func rows(of typed: String) throws -> (list: EntityList, rows: [EntityRow]) {
    try store.read { db in
      let list = try db.entityLists().named(typed)
      var rows: [EntityRow] = []
      try db.forEachEntity(in: list.name) { row, _ in rows.append(row) }
      return (list, rows)
    }
  }

  func lists() throws -> [EntityList] { try store.read { try $0.entityLists() } }

  func page(of typed: String, after last: Entity?, limit: Int) throws -> [Entity] {
    try store.read { db in
      try db.entities(
        in: db.entityLists().named(typed).name, after: last?.number ?? 0, limit: max(0, limit))
    }
  }

  /// The names of those that a form reads.
  package func lists(readBy source: FormSource) throws -> [String] {
    try store.read { try $0.entityLists() }.map(\.name).filter(source.listsRead.contains)
  }

  package func table(of list: String) throws -> EntityTable? {
    try store.read { try $0.entityTable(of: list) }
  }

  /// For each name, whether its row is known to be void or erased.
  package func areDeleted(_ names: [String], in list: String) throws -> [Bool] {
    try store.read { db in try names.map { try db.isDeleted(EntityID(list: list, name: $0)) } }
  }
}
