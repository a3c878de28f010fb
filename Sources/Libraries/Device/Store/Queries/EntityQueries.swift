import SatchelCore
import SatchelFormat

extension DeviceReadTransaction {
  func entityLists() throws -> [EntityList] {
    try reader.all("SELECT list FROM entity_lists ORDER BY name") {
      try EntityList(json: $0.get("list"))
    }
  }

  /// In the list's order, each with the `__version` that forms are shown.
  func forEachEntity(in list: String, _ body: (EntityRow, _ served: Int) throws -> Void) throws {
    try reader.forEach(
      """
      SELECT served, sealed_shown FROM entities WHERE list = ? AND sealed_shown IS NOT NULL
      ORDER BY place IS NULL, place, rowid
      """, list
    ) { try body(sealer.unseal($0.get("sealed_shown"), as: EntityRow.self), $0.get("served")) }
  }

  /// The `+` keeps SQLite from sorting the whole list for each page.
  func entities(in list: String, after number: Int, limit: Int) throws -> [Entity] {
    try reader.all(
      """
      SELECT rowid AS number, sealed_shown FROM entities
      WHERE +list = ? AND rowid > ? AND sealed_shown IS NOT NULL ORDER BY rowid LIMIT ?
      """, list, number, limit
    ) {
      try Entity(
        sealer.unseal($0.get("sealed_shown"), as: EntityRow.self), in: list,
        number: $0.get("number"))
    }
  }

  /// Nil if there is no such list.
  func entityTable(of name: String) throws -> EntityTable? {
    try reader.first("SELECT list, stamp FROM entity_lists WHERE name = ?", name) { row in
      let stamp: Bytes = try row.get("stamp")
      return try forms.cache.table(of: name, stamp: stamp) {
        var table = EntityTable(of: try EntityList(json: row.get("list")), stamp: stamp)
        try forEachEntity(in: name) { table.append($0, servedAs: $1) }
        return table
      }
    }
  }

  /// Those that a form reads, by the names of their files.
  func entityTables(for entry: PublishedForm) throws -> [String: EntityTable] {
    var tables: [String: EntityTable] = [:]
    for name in entry.source?.listsRead ?? [] { tables["\(name).csv"] = try entityTable(of: name) }
    return tables
  }

  func entityCount(in list: String) throws -> Int {
    try reader.count(
      "SELECT count(*) FROM entities WHERE list = ? AND sealed_shown IS NOT NULL", list)
  }

  /// Quicker than counting, and never less.
  func mostEntities() throws -> Int { try reader.count("SELECT max(rowid) FROM entities") }

  func servedVersions(of id: EntityID) throws -> ServedVersions {
    try reader.first("SELECT versions FROM entities WHERE id = ?", id) { try $0.get("versions") }
      ?? ServedVersions()
  }

  func isDeleted(_ id: EntityID) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM entities WHERE id = ? AND deleted AND sealed_shown IS NULL", id)
  }
}

extension DeviceWriteTransaction {
  func save(_ record: EntityListRecord) throws {
    let name = record.list.name
    if try reader.exists(
      "SELECT 1 FROM entity_lists WHERE name = ? AND withdrawn != ?", name, record.withdrawn)
    {
      try forgetSentEntities(in: name)
      try save(owesRewrite: true)
    }
    try writer.run(
      "INSERT OR REPLACE INTO entity_lists (name, list, withdrawn) VALUES (?, ?, ?)", name,
      record.list.json, record.withdrawn)
  }

  func save(_ record: EntityRecord) throws {
    try writer.run(
      """
      INSERT INTO entities (id, list, place, deleted, depot_served, sealed_sent) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
      ON CONFLICT DO UPDATE SET place = ?3, deleted = ?4, depot_served = ?5, sealed_sent = ?6
      """, record.id, record.list, record.place, record.isDeleted, record.served,
      record.row.map { sealer.seal($0.json.line) })
    try markStale(record.id)
    if record.isScrubbed { try save(owesRewrite: true) }
  }

  func erase(entity id: EntityID) throws {
    try writer.run("UPDATE entities SET sealed_sent = NULL, deleted = 1 WHERE id = ?", id)
    try markStale(id)
  }

  /// - Parameter list: Nil for all.
  func forgetSentEntities(in list: String?) throws {
    try writer.run(
      "INSERT OR IGNORE INTO stale_entities SELECT id FROM entities WHERE ?1 IS NULL OR list = ?1",
      list)
    try writer.run(
      "UPDATE entities SET sealed_sent = NULL, deleted = 0 WHERE ?1 IS NULL OR list = ?1", list)
  }

  /// Shows an operation's changes in place of those of its report's earlier ones.
  func lay(_ operation: ReportOperation, number: Int, of report: Int) throws {
    try writer.run(
      "DELETE FROM laid_changes WHERE operation IN (SELECT number FROM operations WHERE report = ?)",
      report)
    guard !operation.entities.isEmpty else { return }
    let head = try self.report(number: report).flatMap { try history(of: $0).head }
    let accepted =
      head.flatMap { $0.status == .accepted ? try? content(of: $0).entities : nil } ?? []
    let known = Dictionary(accepted.map { ($0.id, $0.values) }) { first, _ in first }
    for change in operation.entities {
      let id = change.id
      try addList(of: change)
      try writer.run("INSERT OR IGNORE INTO entities (id, list) VALUES (?, ?)", id, change.list)
      try writer.run(
        "INSERT INTO laid_changes (operation, entity, sealed_change) VALUES (?, ?, ?)", number, id,
        sealer.seal(LaidChange(change, accepted: known[id], report: report).json.line))
      try markStale(id)
    }
  }

  /// The depot's rows have all that they will take from the reports which it has judged.
  func unlayJudged() throws {
    try writer.run(
      "DELETE FROM laid_changes WHERE (SELECT status FROM operations WHERE number = operation) IS NOT NULL"
    )
  }

  /// Works out again the rows that have changed. Every write ends with it.
  func refreshEntities() throws {
    guard try reader.exists("SELECT 1 FROM stale_entities") else { return }
    let lastReport = try reader.count("SELECT seq FROM sqlite_sequence WHERE name = 'reports'")
    var changedLists = Set<String>()
    try reader.forEach("SELECT id FROM stale_entities") { row in
      if let list = try refresh(entity: row.get("id"), lastReport: lastReport) {
        changedLists.insert(list)
      }
    }
    try writer.run("DELETE FROM stale_entities")
    for name in changedLists {
      try writer.run("UPDATE entity_lists SET stamp = randomblob(16) WHERE name = ?", name)
    }
  }

  private func markStale(_ id: EntityID) throws {
    try writer.run("INSERT OR IGNORE INTO stale_entities VALUES (?)", id)
  }

  /// The depot has not told of a list if an earlier release published its form.
  private func addList(of change: EntityChange) throws {
    let known = try reader.first("SELECT list FROM entity_lists WHERE name = ?", change.list) {
      try EntityList(json: $0.get("list"))
    }
    var list = known ?? EntityList(name: change.list)
    list.add(change.values.keys)
    guard list != known else { return }
    try writer.run(
      """
      INSERT INTO entity_lists (name, list) VALUES (?1, ?2)
      ON CONFLICT DO UPDATE SET list = ?2, stamp = randomblob(16)
      """, list.name, list.json)
  }

  /// Returns its list, if it has one.
  private func refresh(entity id: EntityID, lastReport: Int) throws -> String? {
    func row(_ sealed: Bytes?) -> EntityRow? {
      sealed.flatMap { try? sealer.unseal($0, as: EntityRow.self) }
    }
    let stored = try reader.first(
      "SELECT list, depot_served, served, versions, sealed_sent, sealed_shown FROM entities WHERE id = ?",
      id
    ) {
      try (
        list: $0.get("list") as String, depotServed: $0.get("depot_served") as Int,
        served: $0.get("served") as Int, versions: $0.get("versions") as ServedVersions,
        sent: row($0.optional("sealed_sent")), shown: row($0.optional("sealed_shown"))
      )
    }
    guard var stored else { return nil }
    let laid = try reader.all("SELECT sealed_change FROM laid_changes WHERE entity = ?", id) {
      try? sealer.unseal($0.get("sealed_change"), as: LaidChange.self)
    }.compactMap { $0 }
    let shown = laid.laid(over: stored.sent)

    // Collect keeps its own row unless it is given a higher version.
    if let shown {
      let least = stored.served + (shown.readsAs(stored.shown) ? 0 : 1)
      let number = max(least, stored.depotServed + shown.version - (stored.sent?.version ?? 0))
      if number > stored.served {
        let newest = laid.first {
          shown.heads.last == $0.change.link.key && stored.shown?.heads.last != shown.heads.last
        }
        stored.versions.append(
          ServedVersions.Version(
            number: number, lastReport: newest?.report ?? lastReport, heads: shown.heads))
      }
      stored.served = number
    }
    try writer.run(
      "UPDATE entities SET served = ?, versions = ?, sealed_shown = ? WHERE id = ?", stored.served,
      stored.versions, shown.map { sealer.seal($0.json.line) }, id)
    return stored.list
  }
}
