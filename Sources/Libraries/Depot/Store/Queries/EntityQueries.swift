import SatchelStorage

extension DepotReadTransaction {
  private static let entityQuery = """
    SELECT number, id, list, line, place, served, deleted, erased, plain, conflicts, late, account, report
    FROM entities
    """

  func entity(_ id: EntityID) throws -> StoredEntity? {
    try reader.first("\(Self.entityQuery) WHERE id = ?", id, as: Self.entity)
  }

  func entity(number: Int) throws -> StoredEntity? {
    try reader.first("\(Self.entityQuery) WHERE number = ?", number, as: Self.entity)
  }

  /// In the order in which they were made.
  func forEachEntity(in list: String, _ body: (StoredEntity) throws -> Void) throws {
    try reader.forEach(
      "\(Self.entityQuery) WHERE list = ? AND place IS NOT NULL ORDER BY place", list
    ) {
      try body(Self.entity($0))
    }
  }

  /// The `+` keeps SQLite from sorting the whole list for each page.
  func entities(in list: String, after number: Int, limit: Int) throws -> [Entity] {
    let stored = try reader.all(
      "\(Self.entityQuery) WHERE +list = ? AND number > ? AND place IS NOT NULL ORDER BY number LIMIT ?",
      list, number, limit, as: Self.entity)
    return stored.compactMap { entity in
      entity.row.map { Entity($0, in: list, number: entity.number) }
    }
  }

  /// The numbers of the rows that have all these folded words, in the list's order.
  func entities(in list: String, having words: [Bytes]) throws -> [Int] {
    let conditions = words.map { _ in "AND instr(words, ?)" }.joined(separator: " ")
    return try reader.all(
      "SELECT number FROM entities WHERE list = ? AND place IS NOT NULL \(conditions) ORDER BY place",
      arguments: [list] + words
    ) { try $0.get("number") }
  }

  /// Those with a change that waits, conflicts first.
  func disputedEntities() throws -> [Int] {
    try reader.all(
      "SELECT number FROM entities WHERE conflicts + late > 0 ORDER BY conflicts = 0, number"
    ) {
      try $0.get("number")
    }
  }

  func entityConflictCount() throws -> Int {
    try reader.count("SELECT sum(conflicts) FROM entities WHERE conflicts + late > 0")
  }

  /// One that is damaged is left out, as it is from tables, and a check names it.
  func events(
    of entity: StoredEntity, reading operation: (_ number: Int) throws -> ReportOperation?
  ) throws -> [EntityEvent] {
    let reported = try reader.all(
      """
      SELECT place, operation, head IS NOT operation OR review IS 'void' AS void
      FROM entity_reports CROSS JOIN reports ON id = report WHERE entity = ?
      """, entity.number
    ) { row -> EntityEvent? in
      guard let operation = try operation(row.get("operation")),
        let change = operation.entities.first(where: {
          $0.list == entity.list && $0.id == entity.id
        })
      else { return nil }
      var event = EntityEvent(change, in: operation, place: try row.get("place"))
      event.isVoid = try row.get("void")
      return event
    }
    return try reported.compactMap { $0 } + officeEvents(of: entity)
  }

  func officeEvents(of entity: StoredEntity) throws -> [EntityEvent] {
    try reader.all(
      "SELECT entry, hash, line FROM entity_records WHERE entity = ? ORDER BY entry", entity.number
    ) { row -> EntityEvent? in
      guard let line = try? Self.entityRecord(row) else { return nil }
      var event = try? EntityEvent(json: JSONValue(parsing: line))
      event?.place = try row.get("entry")
      return event
    }.compactMap { $0 }
  }

  func entityRecord(at entry: Int) throws -> Bytes? {
    try reader.first(
      "SELECT entry, hash, line FROM entity_records WHERE entry = ?", entry, as: Self.entityRecord)
  }

  /// The positions of their entries.
  func damagedEntityRecords() throws -> [Int] {
    try reader.all("SELECT entry, hash, line FROM entity_records") { row -> Int? in
      (try? Self.entityRecord(row)) == nil ? try row.get("entry") : nil
    }.compactMap { $0 }
  }

  func erasedKeys(among keys: [EntityChange.Key]) throws -> Set<EntityChange.Key> {
    Set(try keys.filter { try reader.exists("SELECT 1 FROM erased_entity_keys WHERE key = ?", $0) })
  }

  /// Whether it has reports that change lists, from before it kept any.
  func owesEntities() throws -> Bool { try reader.value("owesEntities") ?? false }

  /// The numbers of those revisions, in the order in which they were accepted.
  func revisionsThatChangeEntities() throws -> [Int] {
    try reader.all(
      """
      SELECT number FROM operations CROSS JOIN reports ON reports.id = report
      WHERE operations.revision IS NOT NULL AND duplicate_of IS NULL AND instr(CAST(line AS TEXT), '"entities":[{')
      ORDER BY entries ->> '$[#-1]'
      """
    ) { try $0.get("number") }
  }

  func operationNumbers(onForm form: String) throws -> [Int] {
    try reader.all(
      "SELECT number FROM reports CROSS JOIN operations ON report = reports.id WHERE form = ? ORDER BY number",
      form
    ) { try $0.get("number") }
  }

  private static func entityRecord(_ row: Row) throws -> Bytes {
    let entry: Int = try row.get("entry")
    return try StoredLine(row.get("line"), hash: row.get("hash")).checked(
      as: tr("the record of ledger entry \(entry)"))
  }

  static func entityRow(_ row: Row) throws -> EntityRow? {
    guard let line: Bytes = try row.optional("line") else { return nil }
    guard let parsed = try? EntityRow(json: JSONValue(parsing: line)) else {
      throw SatchelError.storeDamaged(tr("a row of a list cannot be read."))
    }
    return parsed
  }

  /// A row that cannot be read is worked out anew from its changes when it is next touched.
  private static func entity(_ row: Row) throws -> StoredEntity {
    let parsed = Result { try entityRow(row) }
    let isWhole = (try? parsed.map { _ in true }.get()) == true
    return try StoredEntity(
      number: row.get("number"), id: row.get("id"), list: row.get("list"), row: try? parsed.get(),
      place: row.optional("place"), served: row.get("served"), isDeleted: row.get("deleted"),
      isErased: row.get("erased"), isPlain: isWhole && row.get("plain"),
      conflictCount: row.get("conflicts"),
      lateCount: row.get("late"), account: row.optional("account"), report: row.optional("report"))
  }
}

extension DepotWriteTransaction {
  func entityOrNew(_ id: EntityID, in list: String, changed: Int) throws -> StoredEntity {
    if let known = try entity(id) { return known }
    let number = try writer.insert(
      "INSERT INTO entities (id, list, changed) VALUES (?, ?, ?)", id, list, changed)
    return StoredEntity(number: number, id: id, list: list)
  }

  func save(_ entity: StoredEntity, changed: Int) throws {
    try writer.run(
      """
      UPDATE entities SET place = ?, deleted = ?, erased = ?, plain = ?, conflicts = ?, late = ?, account = ?, report = ?
      WHERE number = ?
      """, entity.place, entity.isDeleted, entity.isErased, entity.isPlain, entity.conflictCount,
      entity.lateCount, entity.account, entity.report, entity.number)
    try saveRow(of: entity, changed: changed)
  }

  /// For when nothing else has changed.
  func saveRow(of entity: StoredEntity, changed: Int) throws {
    let words = entity.row.map { row in
      // Any few digits are in some UUID.
      let code = EntityChange.isUUID(row.name) ? [] : [row.name]
      return entityWork.folder.fold(
        (code + row.values.members.compactMap(\.value.string)).joined(separator: " "))
    }
    try writer.run(
      "UPDATE entities SET line = ?, words = ?, served = ?, changed = ? WHERE number = ?",
      entity.row?.json.compact, words, entity.served, changed, entity.number)
    entityWork.changedLists.insert(entity.list)
  }

  /// Returns whether the report had not changed that row before.
  func link(_ report: ReportID, operation: Int, to entity: Int, place: Int) throws -> Bool {
    let isNew =
      try writer.run(
        "INSERT OR IGNORE INTO entity_reports (entity, report, place, operation) VALUES (?, ?, ?, ?)",
        entity, report, place, operation) > 0
    guard !isNew else { return true }
    try writer.run(
      "UPDATE entity_reports SET operation = ? WHERE entity = ? AND report = ?", operation, entity,
      report)
    return false
  }

  func insert(entityRecord line: Bytes, hash: Digest, of entity: Int, entry: Int) throws {
    try writer.run(
      "INSERT INTO entity_records (entry, entity, hash, line) VALUES (?, ?, ?, ?)", entry, entity,
      hash, line)
  }

  /// Returns their hashes.
  func deleteRecords(ofEntity number: Int) throws -> [Digest] {
    try writer.all("DELETE FROM entity_records WHERE entity = ? RETURNING hash", number) {
      try $0.get("hash")
    }.sorted()
  }

  /// Takes an erased report out of the rows that it had changed.
  func unlinkEntities(of report: ReportID, keys: [EntityChange.Key], entry: Int) throws {
    for key in keys { try writer.run("INSERT OR IGNORE INTO erased_entity_keys VALUES (?)", key) }
    let numbers: [Int] = try writer.all(
      "DELETE FROM entity_reports WHERE report = ? RETURNING entity", report
    ) {
      try $0.get("entity")
    }
    for number in numbers { try markScrubbed(entity: number, entry: entry) }
    // A change may be waiting for one of these.
    if !keys.isEmpty { entityWork.stale.formUnion(try disputedEntities()) }
  }

  func markScrubbed(entity number: Int, entry: Int) throws {
    try writer.run(
      "UPDATE entities SET scrubbed = ?1, changed = ?1 WHERE number = ?2", entry, number)
    entityWork.stale.insert(number)
  }

  /// Devices have had receipts since those reports came, so all is news from now.
  func noteEntitiesCaughtUp() throws {
    let position = try ledgerLength()
    for table in ["entities", "entity_lists"] {
      try writer.run("UPDATE \(table) SET changed = ?", position)
    }
    try writer.set("owesEntities", to: nil)
  }
}
