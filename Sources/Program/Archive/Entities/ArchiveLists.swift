import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelStorage
import SatchelTables

/// The entity lists of all depots. Those of one name are shown as one.
package struct ArchiveLists {
  let store: ArchiveStore
  let folder: Path
  let scratch: ScratchFolder
  let environment: Environment

  package func all() throws -> [(list: EntityList, rowCount: Int)] {
    try store.read { db in try Self.lists(db).map { ($0, try db.rowCount(of: $0.name)) } }
  }

  package func list(named typed: String) throws -> EntityList {
    try store.read(Self.lists).named(typed)
  }

  package func forEachRow(in list: EntityList, _ body: (EntityRow, _ depot: String) throws -> Void)
    throws
  {
    try store.read { db in
      for depot in try db.depots() {
        try db.forEachEntity(in: list.name, atDepot: depot.number) { try body($0, depot.name) }
      }
    }
  }

  /// Returns how many rows it has written.
  package func export(_ list: EntityList, to path: Path, mayReplace: Bool) throws -> Int {
    let sheet = try EntitySheet(of: list, forFileNamed: path, namesDepots: true)
    var count = 0
    try WrittenTables(inStore: folder, environment.files).write(
      path, mayReplace: mayReplace, environment
    ) { sink in
      count = try sheet.write({ try forEachRow(in: list, $0) }, to: sink, scratch: scratch)
    }
    return count
  }

  private static func lists(_ db: ArchiveReadTransaction) throws -> [EntityList] {
    var merged: [String: EntityList] = [:]
    for list in try db.depots().flatMap({ try db.entityLists(atDepot: $0.number) }) {
      merged[list.name, default: EntityList(name: list.name)].add(list.properties)
    }
    return merged.values.sorted(on: \.name)
  }
}
