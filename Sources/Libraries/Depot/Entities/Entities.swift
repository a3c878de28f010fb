import SatchelPlatform

/// The office's view of the entity lists, and its changes to single rows.
package struct Entities {
  package struct Summary: Sendable, JSONRepresentable {
    package let list: EntityList
    package let rowCount: Int

    package var json: JSONValue {
      .record([
        "name": list.name, "entities": rowCount, "properties": list.properties,
        "shared": list.isShared,
      ])
    }
  }

  /// One row, with all that has happened to it.
  package struct Detail: Sendable {
    package let list: EntityList
    package let name: String
    package let history: EntityHistory

    /// One that is void goes by the label that it had.
    package var label: String {
      history.row?.label ?? history.maker?.change.values[EntityChange.label]?.string ?? name
    }
  }

  let store: DepotStore
  let identity: DepotIdentity
  let environment: Environment

  package func lists() throws -> [Summary] {
    try store.read { db in
      try db.entityLists().map { Summary(list: $0, rowCount: try db.rowCount(of: $0.name)) }
    }
  }

  package func list(named typed: String) throws -> EntityList {
    try store.read { try $0.entityLists().named(typed) }
  }

  /// Those that a form reads, for trying it out.
  package func tables(for source: FormSource?) throws -> [String: EntityTable] {
    try store.read { try $0.entityTables(for: source) }
  }

  package func forEachRow(in list: EntityList, _ body: (EntityRow) throws -> Void) throws {
    try store.read { db in try db.forEachEntity(in: list.name) { try $0.row.map(body) } }
  }

  /// One page of the rows that have all these words, and how many there are in all.
  package func rows(in list: EntityList, having words: String, skipping: Int = 0, limit: Int = .max)
    throws -> (rows: [EntityRow], count: Int)
  {
    try store.read { db in
      let numbers = try db.entities(in: list.name, searchedFor: words)
      return (
        try numbers.dropFirst(skipping).prefix(limit).compactMap { try db.entity(number: $0)?.row },
        numbers.count
      )
    }
  }

  func page(of typed: String, after last: Entity?, limit: Int) throws -> [Entity] {
    try store.read { db in
      try db.entities(
        in: db.entityLists().named(typed).name, after: last?.number ?? 0, limit: max(0, limit))
    }
  }

  package func detail(of name: String, in list: String) throws -> Detail {
    try store.read { db in try db.detail(of: name, in: list) }
  }

  /// The first of the rows for which a change waits, and how many there are in all.
  package func disputed(limit: Int = .max) throws -> (rows: [Detail], count: Int) {
    try store.read { db in
      let (numbers, lists, reader) = try (db.disputedEntities(), db.entityLists(), EntityReader(db))
      let rows = try numbers.prefix(limit).compactMap(db.entity(number:)).map {
        entity in
        let history = try reader.history(of: entity)
        return Detail(
          list: try lists.named(entity.list), name: history.events.first?.change.name ?? "",
          history: history)
      }
      return (rows, numbers.count)
    }
  }

  /// Gives every account all its rows, or takes that back (L7).
  package func share(_ typed: String, withAll isShared: Bool) throws -> EntityList {
    try store.write { db in
      var list = try db.entityLists().named(typed)
      list.isShared = isShared
      try EntityKeeper(db: db).record(list, Ledger(db, environment))
      return list
    }
  }

  /// Returns the properties that it has changed.
  ///
  /// - Parameter shownState: The row's, as the person saw it.
  package func correct(
    _ name: String, in typed: String, to given: [(property: String, text: String)],
    shownState: String? = nil,
    by person: String, reason: String?
  ) throws -> [String] {
    let author = try EntityAuthor(
      person, reason: Reason.required(reason, for: tr("A correction")), identity)
    return try store.write { db in
      let detail = try db.detail(of: name, in: typed)
      guard let row = detail.history.row else { throw Self.noRow(name, in: detail.list) }
      guard shownState.isNil(or: row.state) else { throw Self.changedSinceShown }
      var values = JSONObject()
      for (heading, text) in given {
        let property = try detail.list.property(named: heading)
        try locatingErrors(in: property) { try EntityChange.check(text, as: property) }
        if !text.isIdentical(with: row[property]) { values[property] = .string(text) }
      }
      guard !values.members.isEmpty else { return [] }
      let ledger = try Ledger(db, environment)
      try EntityKeeper(db: db).record(
        author.change(values, to: row, named: row.name, in: detail.list, at: ledger.time), ledger)
      return values.keys
    }
  }

  /// Takes a change that waits, or turns it down (L5).
  ///
  /// - Parameter id: That of one of the row's disputes.
  package func settle(
    _ id: String, on name: String, in typed: String, accepting isAccepted: Bool, by person: String,
    reason: String?
  ) throws {
    let author = try EntityAuthor(
      person, reason: Reason.required(reason, for: tr("A decision")), identity)
    try store.write { db in
      let detail = try db.detail(of: name, in: typed)
      guard let dispute = detail.history.disputes.first(where: { $0.id == id }) else {
        throw Self.changedSinceShown
      }
      guard detail.history.row != nil || !isAccepted else {
        throw SatchelError(
          .wrongState, tr("The row that it changes is not in the list. Nothing was changed."),
          hint: tr("Dismiss it, or see to the report that makes the row."))
      }
      let ledger = try Ledger(db, environment)
      let settlement = dispute.settlement(accepting: isAccepted)
      try EntityKeeper(db: db).record(
        author.settle(settlement, on: detail.name, in: detail.list, at: ledger.time), ledger)
    }
  }

  static func noRow(_ name: String, in list: EntityList) -> SatchelError {
    SatchelError(
      .notFound, tr("The list \(list.name) has no row \(name.abridged(to: 100))."),
      hint: tr("Give the row's name, and not its label."))
  }

  private static var changedSinceShown: SatchelError {
    SatchelError(
      .wrongState, tr("The row has changed since it was shown. Nothing was changed."),
      hint: tr("Look at it again."))
  }
}

extension DepotReadTransaction {
  func detail(of typed: String, in typedList: String) throws -> Entities.Detail {
    let list = try entityLists().named(typedList)
    let name = typed.asNewName
    guard let entity = try entity(EntityID(list: list.name, name: name)) else {
      throw Entities.noRow(name, in: list)
    }
    guard !entity.isErased else {
      throw SatchelError(
        .reportErased, tr("That row is erased."), hint: tr("Nothing of it is left here."))
    }
    return Entities.Detail(
      list: list, name: name, history: try EntityReader(self).history(of: entity))
  }

  func entities(in list: String, searchedFor words: String) throws -> [Int] {
    try words.checkAsSearch()
    if EntityChange.isUUID(words.trimmed),
      let named = try entity(EntityID(list: list, name: words.trimmed)), named.row != nil
    {
      return [named.number]
    }
    var folder = TextFolder()
    return try entities(
      in: list, having: folder.fold(words).split(separator: UInt8(ascii: " ")).map(Bytes.init))
  }
}
