/// What a transaction has still to do to the entity lists, and what it has looked up for that.
struct EntityWork {
  /// The numbers of the rows to work out again.
  var stale = Set<Int>()
  var changedLists = Set<String>()
  var lists: [String: EntityList]?
  var folder = TextFolder()
}

/// Keeps the entity lists level with the record, within one transaction (L3).
///
/// A change that follows straight on from its row is laid over it. After any other, the row is worked
/// out again from all its events, once, as the transaction ends.
struct EntityKeeper {
  let db: DepotWriteTransaction

  /// Call it when an operation has become the head of a report that counts.
  func follow(_ operation: ReportOperation, number: Int, entry: Int) throws {
    for change in operation.entities {
      guard try addList(of: change, changed: entry) else { continue }
      let entity = try db.entityOrNew(change.id, in: change.list, changed: entry)
      if try db.link(operation.reportID, operation: number, to: entity.number, place: entry) {
        try take(EntityEvent(change, in: operation, place: entry), into: entity)
      } else {
        db.entityWork.stale.insert(entity.number)
      }
    }
  }

  /// Enters what a person at the office has done to a row.
  ///
  /// - Parameter line: As it was first written, if it comes back in a refill.
  func record(_ given: EntityEvent, line: Bytes? = nil, _ ledger: Ledger) throws {
    let line = line ?? ledger.salted(given.json)
    let hash = Digest(of: line)
    var event = given
    event.place = try ledger.append(.entity(hash: hash))
    _ = try addList(of: event.change, changed: event.place)
    let entity = try db.entityOrNew(event.change.id, in: event.change.list, changed: event.place)
    try db.insert(entityRecord: line, hash: hash, of: entity.number, entry: event.place)
    try take(event, into: entity)
  }

  /// Enters a list, unless it is just so already.
  func record(_ list: EntityList, _ ledger: Ledger) throws {
    guard try list != lists()[list.name] else { return }
    try db.save(list, changed: ledger.append(.entityList(list)))
  }

  /// Call it before a report's head is replaced, and when it becomes void or stops being so.
  func touchRows(of report: ReportID) throws {
    guard try !lists().isEmpty, let head = try db.shownOperation(of: report) else { return }
    for change in (try? db.operation(number: head).operation().entities) ?? [] {
      try touch(change.id)
    }
  }

  /// Call it when the plan has begun or ceased to name a row.
  func touchRows(named name: String) throws {
    for list in try lists().keys { try touch(EntityID(list: list, name: name)) }
  }

  /// Brings every row level. Each write ends with it.
  func finish() throws {
    if !db.entityWork.stale.isEmpty {
      let reader = EntityReader(db)
      let position = try db.ledgerLength()
      for number in db.entityWork.stale.sorted() {
        try db.entity(number: number).map { try refresh($0, by: reader, changed: position) }
      }
    }
    try db.entityWork.changedLists.forEach(db.restamp)
    (db.entityWork.stale, db.entityWork.changedLists) = ([], [])
  }

  /// Follows the reports that came while the depot's release kept no lists.
  func catchUp() throws {
    for number in try db.revisionsThatChangeEntities() {
      let kept = try db.operation(number: number)
      guard let operation = try? kept.operation(), let entry = kept.entries.last else { continue }
      try follow(operation, number: number, entry: entry)
      try operation.entities.map(\.id).forEach(touch)
    }
    try db.noteEntitiesCaughtUp()
  }

  private func lists() throws -> [String: EntityList] {
    if let lists = db.entityWork.lists { return lists }
    let lists = Dictionary(uniqueKeysWithValues: try db.entityLists().map { ($0.name, $0) })
    db.entityWork.lists = lists
    return lists
  }

  /// A form that an earlier release published has not entered its list. Returns whether there is one.
  private func addList(of change: EntityChange, changed: Int) throws -> Bool {
    let lists = try lists()
    guard let list = EntityList.following(change, among: lists) else { return false }
    if list != lists[change.list] { try db.save(list, changed: changed) }
    return true
  }

  private func touch(_ id: EntityID) throws {
    if let number = try db.entity(id)?.number { db.entityWork.stale.insert(number) }
  }

  private func take(_ event: EntityEvent, into stored: StoredEntity) throws {
    guard followsStraightOn(event, from: stored) else {
      db.entityWork.stale.insert(stored.number)
      return
    }
    var entity = stored
    entity.row = stored.row ?? EntityRow(name: event.change.name)
    entity.row?.apply(event.change)
    entity.served += 1
    guard stored.row == nil else { return try db.saveRow(of: entity, changed: event.place) }
    entity.place = event.place
    (entity.report, entity.account) = (event.report?.id, event.report?.account)
    try db.save(entity, changed: event.place)
    _ = try db.setViewers(
      viewers(of: entity, named: event.change.name, EntityReader(db)), of: entity.number)
  }

  private func followsStraightOn(_ event: EntityEvent, from entity: StoredEntity) -> Bool {
    let link = event.change.link
    guard entity.isPlain, !db.entityWork.stale.contains(entity.number), event.settlement == nil,
      link.step == 0, link.trunk == nil
    else { return false }
    guard let row = entity.row else {
      return event.change.creates && link.base.isEmpty && !entity.isDeleted
    }
    return link.base.sorted() == row.heads.sorted()
  }

  private func refresh(_ stored: StoredEntity, by reader: EntityReader, changed: Int) throws {
    let history = try reader.history(of: stored)
    var entity = stored
    entity.row = history.row
    entity.place = history.row == nil ? nil : history.maker?.place
    entity.isDeleted =
      history.row == nil && (stored.isErased || stored.served > 0 || history.maker != nil)
    entity.isPlain = history.isPlain && !stored.isErased
    let disputes = history.disputes
    entity.conflictCount = disputes.count(where: \.isConflict)
    entity.lateCount = disputes.count - entity.conflictCount
    (entity.report, entity.account) = (history.maker?.report?.id, history.maker?.report?.account)
    if let row = history.row, !row.readsAs(stored.row) {
      entity.served = max(stored.served + 1, row.version)
    }

    let accounts = try viewers(of: entity, named: history.events.first?.change.name, reader)
    let hasOtherViewers = try db.setViewers(accounts, of: entity.number)
    if hasOtherViewers || entity != stored { try db.save(entity, changed: changed) }
  }

  /// Who gets the row while its list is not shared (L7).
  private func viewers(of entity: StoredEntity, named name: String?, _ reader: EntityReader) throws
    -> Set<String>
  {
    let assigned = try name.map { try reader.assignments(naming: $0, in: entity.list) } ?? []
    return Set(
      assigned.filter { !$0.isCancelled }.map(\.account) + [entity.account].compactMap { $0 })
  }
}
