import SatchelCore
import SatchelFormat

/// A line that changes a row of an entity list.
struct EntitySource {
  let entity: EntityID
  let record: NamedRecord
  /// Which of an operation's changes it is.
  var ordinal = 0
  /// Whether it is its report's head, and that counts. An office's record always does.
  var counts = true
}

extension ArchiveReadTransaction {
  func entityLists(atDepot depot: Int) throws -> [EntityList] {
    try sql.all("SELECT list FROM entity_lists WHERE depot = ?1", depot) {
      try EntityList(json: $0.get("list"))
    }.sorted(on: \.name)
  }

  func rowCount(of list: String) throws -> Int {
    try sql.count("SELECT count(*) AS count FROM entities WHERE list = ?1", list)
  }

  /// In the order in which they were made.
  func forEachEntity(in list: String, atDepot depot: Int, _ body: (EntityRow) throws -> Void) throws
  {
    var last = -1
    while true {
      let page: [(place: Int, line: Bytes)] = try sql.all(
        "SELECT place, line FROM entities WHERE depot = ?1 AND list = ?2 AND place > ?3 ORDER BY place LIMIT 2000",
        depot, list, last
      ) { try ($0.get("place"), $0.get("line")) }
      guard let end = page.last else { return }
      last = end.place
      for row in page { try body(EntityRow(json: JSONValue(parsing: row.line))) }
    }
  }

  func entityProgress(atDepot depot: Int) throws -> (position: Int, basis: Digest)? {
    try sql.all("SELECT position, basis FROM entity_progress WHERE depot = ?1", depot) {
      try ($0.get("position") as Int, $0.get("basis") as Digest)
    }.first
  }

  /// The lines of those reports' operations that are on one of these forms, by their hashes.
  func operationLines(of reports: [ReportID], on forms: Set<String>, atDepot depot: Int) throws
    -> [Digest: Bytes]
  {
    var lines: [Digest: Bytes] = [:]
    for form in forms {
      _ = try sql.all(
        "SELECT hash, line FROM operations WHERE depot = ?1 AND form = ?2 AND report IN (…)", depot,
        form, in: reports
      ) {
        lines[try $0.get("hash")] = try $0.get("line") as Bytes
      }
    }
    return lines
  }

  func entities(changedBy reports: [ReportID], atDepot depot: Int) throws -> [EntityID] {
    try sql.all(
      "SELECT entity FROM entity_sources WHERE depot = ?1 AND report IN (…)", depot, in: reports
    ) { try $0.get("entity") }
  }

  func sources(of entities: [EntityID], in history: History) throws -> [EntitySource] {
    try sql.all(
      """
      SELECT entity, position, ordinal, report, hash, coalesce(
        (SELECT head = hash AND review <> 'void' FROM reports WHERE history = ?2 AND id = report),
        report IS NULL) AS counts
      FROM entity_sources WHERE depot = ?1 AND entity IN (…)
      """, history.depot, history.number, in: entities
    ) { row in
      let report: ReportID? = try row.optional("report")
      let record = try NamedRecord(
        kind: report == nil ? .entity : .operation, hash: row.get("hash"), report: report,
        position: row.get("position"))
      return try EntitySource(
        entity: row.get("entity"), record: record, ordinal: row.get("ordinal"),
        counts: row.get("counts"))
    }
  }
}

extension ArchiveWriteTransaction {
  func forgetLists(atDepot depot: Int) throws {
    for table in ["entity_progress", "entity_lists", "entity_sources", "entities"] {
      try sql.run("DELETE FROM \(table) WHERE depot = ?1", depot)
    }
  }

  func save(_ lists: [EntityList], followedTo position: Int, basis: Digest, atDepot depot: Int)
    throws
  {
    try replace(
      lists.map { [depot, $0.name, $0.json] }, in: "entity_lists", key: "depot, name", rest: "list")
    try replace(
      [[depot, position, basis]], in: "entity_progress", key: "depot", rest: "position, basis")
  }

  func insert(_ sources: [EntitySource], atDepot depot: Int) throws {
    try sql.insert(
      sources.map {
        [depot, $0.entity, $0.record.position, $0.ordinal, $0.record.report, $0.record.hash]
      },
      into: "entity_sources", columns: "depot, entity, position, ordinal, report, hash",
      onConflict: "DO NOTHING")
  }

  func save(_ rows: [(id: EntityID, list: String, place: Int, row: EntityRow)], atDepot depot: Int)
    throws
  {
    try replace(
      rows.map { id, list, place, row in
        let json = row.json
        return [depot, id, list, place, json.forAnalysis, json.compact]
      }, in: "entities", key: "depot, id", rest: "list, place, content, line")
  }

  /// Returns how many there were.
  func delete(entities ids: [EntityID], atDepot depot: Int) throws -> Int {
    try sql.all("DELETE FROM entities WHERE depot = ?1 AND id IN (…) RETURNING id", depot, in: ids)
    { _ in }.count
  }
}
