import SatchelFormat

/// Erasing rows of entity lists (E7).
extension ErasureRecorder {
  /// Erases a row with all that the office has done to it, and with the plan's rows that name it. Each
  /// account that ever had it gets a notice.
  ///
  /// - Parameter told: A notice that has come back to a restored depot, and that `carryOut` carries out.
  func erase(
    entity id: EntityID, _ order: Order, told: (account: String, carryOut: () throws -> Void)? = nil
  ) throws {
    let entity = try db.entity(id)
    guard entity?.isErased != true else { return try told?.carryOut() ?? () }
    var accounts = try entity.map(db.accounts(having:)) ?? []
    let visits = try name(of: id).map(EntityReader(db).assignments(naming:in:)) ?? []
    if let told {
      try told.carryOut()
      accounts.remove(told.account)
    } else if accounts.isEmpty {
      // A head office and a restored depot learn of it by a notice too.
      accounts = [""]
    }
    for account in accounts.sorted() {
      try signAndCarryOut(
        ErasureNotice(
          depotID: depot.id, reportID: reportThatNeverWas(), account: account, by: order.by,
          reason: order.reason, time: ledger.time, entityID: id))
    }
    for visit in visits { try erase(row: visit.id, order) }
  }

  /// A restored depot may know a row only from its plan, since the report that made it can be erased
  /// first. A notice has only the hash of the name.
  private func name(of id: EntityID) throws -> (name: String, list: String)? {
    let history = try db.entity(id).map(EntityReader(db).history(of:))
    if let change = history?.events.first?.change { return (change.name, change.list) }
    let planned = try db.assignedEntityNames()
    for list in try db.entityLists().map(\.name) {
      if let name = planned.first(where: { EntityID(list: list, name: $0) == id }) {
        return (name, list)
      }
    }
    return nil
  }

  /// The rows that would not be there without this report.
  func entities(madeBy report: ReportID, among changes: [EntityChange]) throws -> [EntityID] {
    try EntityKeeper(db: db).finish()
    return try Set(changes.filter(\.creates).map(\.id)).sorted().filter { id in
      let entity = try db.entity(id)
      return entity?.report == report || (entity?.report == nil && entity?.row == nil)
    }
  }

  /// It leaves only the hash of the row's name, so that nothing brings it back.
  func blank(entity id: EntityID) throws {
    var entity = try db.entityOrNew(id, in: "", changed: ledger.length)
    guard !entity.isErased else { return }
    let versions = try db.deleteRecords(ofEntity: entity.number)
    if !versions.isEmpty { try ledger.append(.rowErasure(versions: versions)) }
    entity.isErased = true
    try db.save(entity, changed: ledger.length)
    try db.markScrubbed(entity: entity.number, entry: ledger.length)
  }
}
