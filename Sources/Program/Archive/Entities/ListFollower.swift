import SatchelCore
import SatchelFormat

/// Works a depot's entity lists out from its ledger, as the depot has (L3), within one transaction.
///
/// It reads only the new entries. It starts again after an erasure, a record that came late, or a
/// change of history.
final class ListFollower {
  private static let pageSize = 2000

  private let db: ArchiveWriteTransaction
  private let history: History
  private var erasedVersions = Set<Digest>()
  private var lists: [String: EntityList] = [:]
  private var stale = Set<EntityID>()

  init(_ db: ArchiveWriteTransaction, of depot: TrustedDepot) throws {
    self.db = db
    history = try db.currentHistory(of: depot)
  }

  func run() throws {
    let forms = Set(
      try db.catalog(of: history).entries.filter(\.form.changesEntities).map(\.formID))
    guard try !forms.isEmpty || !db.entries(of: history, kind: "entity-list").isEmpty else {
      return try db.forgetLists(atDepot: history.depot)
    }
    let notices = try db.notices(atDepot: history.depot)
    erasedVersions = try db.erasedVersions(atDepot: history.depot)
    var start = 0
    if let progress = try db.entityProgress(atDepot: history.depot),
      try progress.basis == basis(upTo: progress.position, notices)
    {
      start = progress.position
    } else {
      try db.forgetLists(atDepot: history.depot)
    }
    guard start < history.length else { return }
    for list in try db.entityLists(atDepot: history.depot) { lists[list.name] = list }
    for first in stride(from: start, to: history.length, by: Self.pageSize) {
      try follow(db.entries(of: history, from: first, limit: Self.pageSize), on: forms)
    }
    let ids = stale.subtracting(notices.compactMap(\.entityID)).sorted()
    let erasedKeys = Set(notices.flatMap(\.entityKeys))
    for first in stride(from: 0, to: ids.count, by: Self.pageSize) {
      try refresh(Array(ids[first...].prefix(Self.pageSize)), erasedKeys: erasedKeys)
    }
    try db.save(
      Array(lists.values), followedTo: history.length, basis: basis(upTo: history.length, notices),
      atDepot: history.depot)
  }

  private func basis(upTo position: Int, _ notices: [ErasureNotice]) throws -> Digest {
    let missing = try db.wantedRecords(of: history, limit: .max).filter { $0.position < position }
    let erasedCount =
      try db.erasedReports(atDepot: history.depot).count
      + erasedVersions.count
    return Digest(
      of: ([
        history.number.json, notices.count.json, erasedCount.json,
        missing.map(\.hash).sorted().json,
      ] as JSONValue).compact)
  }

  private func follow(_ entries: [LedgerLine], on forms: Set<String>) throws {
    let reports = ReportChange.all(in: entries).map(\.id)
    stale.formUnion(try db.entities(changedBy: reports, atDepot: history.depot))
    let operations = try db.operationLines(of: reports, on: forms, atDepot: history.depot)
    let named = entries.flatMap(\.records).filter { $0.kind == .entity }
    let records = try db.kept(named, atDepot: history.depot)
    // An earlier release took these entries without their records.
    try db.want(
      named.filter { records[$0.hash] == nil && !erasedVersions.contains($0.hash) }, in: history)
    var sources: [EntitySource] = []
    for line in entries {
      switch line.entry {
      case .entityList(let list): lists[list.name] = list
      case .entity(let hash):
        guard let event = Self.event(in: records[hash]) else { continue }
        sources += admit([event.change], in: line.records[0])
      case .ruling(let ruling) where ruling.verdict.revision != nil && !ruling.isDuplicate:
        guard
          let operation = operations[ruling.operationHash].flatMap({
            try? ReportOperation(line: $0)
          })
        else { continue }
        let record = NamedRecord(
          kind: .operation, hash: ruling.operationHash, report: operation.reportID,
          position: line.position)
        sources += admit(operation.entities, in: record)
      default: break
      }
    }
    try db.insert(sources, atDepot: history.depot)
    stale.formUnion(sources.map(\.entity))
  }

  private func admit(_ changes: [EntityChange], in record: NamedRecord) -> [EntitySource] {
    changes.enumerated().compactMap { ordinal, change in
      guard let list = EntityList.following(change, among: lists) else { return nil }
      lists[change.list] = list
      return EntitySource(entity: change.id, record: record, ordinal: ordinal)
    }
  }

  private func refresh(_ ids: [EntityID], erasedKeys: Set<EntityChange.Key>) throws {
    let sources = try db.sources(of: ids, in: history).sorted(on: \.record.position)
    let records = try db.kept(sources.map(\.record), atDepot: history.depot)
    var operations: [Digest: ReportOperation] = [:]
    for record in sources.map(\.record)
    where record.kind == .operation && operations[record.hash] == nil {
      operations[record.hash] = records[record.hash].flatMap {
        try? ReportOperation(line: $0.signed.line)
      }
    }
    var rows: [(id: EntityID, list: String, place: Int, row: EntityRow)] = []
    for (id, sources) in Dictionary(grouping: sources, by: \.entity) {
      let story = EntityHistory(
        Self.events(from: sources, records, operations), erasedKeys: erasedKeys)
      guard let row = story.row, let maker = story.maker else { continue }
      // The rows that one report makes keep its order.
      let ordinal = sources.first { $0.record.position == maker.place }?.ordinal ?? 0
      rows.append((id, maker.change.list, maker.place * Limit.entityChanges.maximum + ordinal, row))
    }
    _ = try db.delete(
      entities: Set(ids).subtracting(rows.map(\.id)).sorted(), atDepot: history.depot)
    try db.save(rows, atDepot: history.depot)
  }

  /// A report has the place of its first revision that changes the row, and the values of its last (L6).
  private static func events(
    from sources: [EntitySource], _ records: [Digest: KeptRecord],
    _ operations: [Digest: ReportOperation]
  ) -> [EntityEvent] {
    var office: [EntityEvent] = []
    var reported: [ReportID: EntityEvent] = [:]
    for source in sources {
      let position = source.record.position
      if let operation = operations[source.record.hash],
        operation.entities.indices.contains(source.ordinal)
      {
        var event = EntityEvent(
          operation.entities[source.ordinal], in: operation,
          place: reported[operation.reportID]?.place ?? position)
        event.isVoid = !source.counts
        reported[operation.reportID] = event
      } else if var event = event(in: records[source.record.hash]) {
        event.place = position
        office.append(event)
      }
    }
    return office + reported.values
  }

  /// Nil if it has not arrived, or is damaged.
  private static func event(in record: KeptRecord?) -> EntityEvent? {
    guard let record, Digest(of: record.signed.line) == record.hash else { return nil }
    return try? EntityEvent(json: JSONValue(parsing: record.signed.line))
  }
}
