extension DepotReadTransaction {
  func entityLists() throws -> [EntityList] {
    try reader.all("SELECT list FROM entity_lists ORDER BY name") {
      try EntityList(json: $0.get("list"))
    }
  }

  /// The position at which it was last shared, or that was taken back.
  func lastSharing(ofList name: String) throws -> Int? {
    try reader.first("SELECT sharing FROM entity_lists WHERE name = ?", name) {
      try $0.optional("sharing")
    }
  }

  func rowCount(of list: String) throws -> Int {
    try reader.count("SELECT count(*) FROM entities WHERE list = ? AND place IS NOT NULL", list)
  }

  /// Those that a form reads, by the names of their files.
  func entityTables(for source: FormSource?) throws -> [String: EntityTable] {
    var tables: [String: EntityTable] = [:]
    for name in source?.listsRead ?? [] { tables["\(name).csv"] = try entityTable(of: name) }
    return tables
  }

  private func entityTable(of name: String) throws -> EntityTable? {
    try reader.first("SELECT list, stamp FROM entity_lists WHERE name = ?", name) { found in
      let stamp: Bytes = try found.get("stamp")
      return try forms.cache.table(of: name, stamp: stamp) {
        var table = EntityTable(of: try EntityList(json: found.get("list")), stamp: stamp)
        try forEachEntity(in: name) { entity in
          entity.row.map { table.append($0, servedAs: entity.served) }
        }
        return table
      }
    }
  }

  /// Those that have, or had, the row.
  func accounts(having entity: StoredEntity) throws -> Set<String> {
    Set(
      try reader.all(
        """
        SELECT account FROM entity_viewers WHERE entity = ?
        UNION SELECT name FROM accounts WHERE (SELECT shared OR withdrawn FROM entity_lists WHERE name = ?)
        """, entity.number, entity.list
      ) { try $0.get("account") })
  }

  /// The last to be changed comes last.
  func assignments(naming entity: String) throws -> [(
    id: String, account: String, form: String, isCancelled: Bool
  )] {
    try reader.all(
      "SELECT id, account, form, cancelled FROM assignments WHERE entity = ? ORDER BY changed",
      entity
    ) {
      try ($0.get("id"), $0.get("account"), $0.get("form"), $0.get("cancelled"))
    }
  }

  /// - Parameter form: Nil for all.
  func assignedEntityNames(on form: String? = nil) throws -> [String] {
    try reader.all(
      "SELECT DISTINCT entity FROM assignments WHERE entity IS NOT NULL AND (?1 IS NULL OR form = ?1)",
      form
    ) {
      try $0.get("entity")
    }
  }
}

extension DepotWriteTransaction {
  func save(_ list: EntityList, changed: Int) throws {
    let wasShared = try reader.exists(
      "SELECT 1 FROM entity_lists WHERE name = ? AND shared", list.name)
    try writer.run(
      """
      INSERT INTO entity_lists (name, list, shared, changed) VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET list = ?2, shared = ?3, changed = ?4, stamp = randomblob(16),
        withdrawn = iif(shared AND NOT ?3, ?4, withdrawn)
      """, list.name, list.json, list.isShared, changed)
    entityWork.lists = nil
    guard wasShared != list.isShared else { return }
    try writer.run("UPDATE entity_lists SET sharing = ? WHERE name = ?", changed, list.name)
    try writer.run("UPDATE entities SET changed = ? WHERE list = ?", changed, list.name)
  }

  func restamp(list name: String) throws {
    try writer.run("UPDATE entity_lists SET stamp = randomblob(16) WHERE name = ?", name)
  }

  /// Returns whether anybody has gained or lost it.
  func setViewers(_ accounts: Set<String>, of entity: Int) throws -> Bool {
    let before = Set<String>(
      try reader.all("SELECT account FROM entity_viewers WHERE entity = ? AND visible", entity) {
        try $0.get("account")
      })
    for account in before.symmetricDifference(accounts) {
      try writer.run(
        "INSERT OR REPLACE INTO entity_viewers (entity, account, visible) VALUES (?, ?, ?)", entity,
        account,
        accounts.contains(account))
    }
    return before != accounts
  }
}
