import SatchelCore
import SatchelFormat
import SatchelStorage

/// What has changed for a device, as the lines of a receipt or an invite.
extension DepotReadTransaction {
  /// Goes through one kind of news in the order of its cursors, until `wantsMore` returns false.
  func scanNews(
    _ kind: NewsKind, for receiver: NewsReader, from starts: NewsCursors,
    while wantsMore: (NewsItem) throws -> Bool
  ) throws {
    let start = starts[kind]
    try reader.scan(
      """
      SELECT * FROM (\(Self.query(for: kind)))
      WHERE changed >= ?4 AND (changed, key) >= (?4, ?5) ORDER BY changed, key
      """, receiver.account, receiver.device, kind == .ownHeads ? receiver.justSentFrom : .max,
      start.position, start.key
    ) { row in
      let cursor = try NewsCursor(position: row.get("changed"), key: row.get("key"))
      let isVerdictSent = kind == .ownHeads && cursor >= starts[.ownVerdicts]
      let parts = Result { try self.parts(of: kind, in: row, isVerdictSent: isVerdictSent) }
      return try wantsMore(NewsItem(cursor: cursor, parts: parts))
    }
  }

  func hasNews(_ kind: NewsKind, for account: String, device: PartyID, from start: NewsCursor)
    throws -> Bool
  {
    try reader.exists(
      "SELECT 1 FROM (\(Self.query(for: kind))) WHERE changed >= ?4 AND (changed, key) >= (?4, ?5)",
      account, device, Int.max, start.position, start.key)
  }

  /// The rows of a kind, for the account `?1` and the device `?2`. That device's own heads have
  /// no line from the position `?3` on.
  private static func query(for kind: NewsKind) -> String {
    // Not translated: this is SQL.
    let verdictColumns =
      "hash, operations.id, status, code, operations.revision, faults, open, decision, entries"
    // A device that has lost its place may have made a conflict without knowing the head.
    let isNamed = """
      device = ?2 AND operations.changed >= ?3 AND NOT EXISTS (
        SELECT 1 FROM operations AS other INDEXED BY history WHERE other.report = reports.id AND other.open)
      """
    let headColumns = """
      \(verdictColumns), reports.id AS report, signature, iif(head = number AND NOT (\(isNamed)), line, NULL) AS line,
        iif(head = number AND review = 'void', review_entry, NULL) AS review_entry
      """
    let head = """
      SELECT operations.changed, hash AS key, \(headColumns)
      FROM operations CROSS JOIN reports ON reports.id = report WHERE operations.account = ?1
      """
    let holding =
      "SELECT changed, hash AS key, hash, held FROM holdings INDEXED BY holding_news WHERE account = ?1"
    return switch kind {
    case .lostPhotos: "\(holding) AND NOT held"
    case .erasures:
      "SELECT changed, x'' AS key, id, account, arrived, signature, line FROM erasures WHERE account = ?1"
    case .carriedVerdicts: "SELECT changed, hash AS key, record FROM answers WHERE device = ?2"
    case .ownVerdicts:
      "SELECT changed, hash AS key, \(verdictColumns) FROM operations WHERE account = ?1 AND device = ?2"
    case .heldPhotos: "\(holding) AND held"
    case .formFiles:
      """
      SELECT changed, CAST(hex(hash) || printf('%06d', part) AS BLOB) AS key, hash, part
      FROM (SELECT hash, changed FROM form_files UNION SELECT hash, changed FROM kept_form_files WHERE account = ?1)
        CROSS JOIN form_file_parts USING (hash)
      """
    case .forms: "SELECT changed, hash AS key, id, version, hash, retired, source FROM forms"
    case .othersOperations: "\(head) AND device != ?2"
    case .reviews:
      """
      SELECT review_changed AS changed, hash AS key, \(verdictColumns), report, signature, review_entry,
        iif(review = 'returned', line, NULL) AS line
      FROM reports CROSS JOIN operations ON number = head
      WHERE reports.account = ?1 AND review_changed IS NOT NULL
      """
    case .removals: "SELECT changed, x'' AS key, id FROM removals WHERE account = ?1"
    case .done:
      """
      SELECT done_changed AS changed, hash AS key, id, reports FROM assignments
      WHERE account = ?1 AND done_changed IS NOT NULL AND NOT cancelled
      """
    case .assignments:
      """
      SELECT changed, hash AS key, id, hash, line FROM assignments JOIN assignment_versions USING (hash)
      WHERE account = ?1 AND NOT cancelled
      """
    case .entityLists:
      "SELECT changed, CAST(name AS BLOB) AS key, list, withdrawn FROM entity_lists"
    case .entities:
      """
      SELECT entities.changed, id AS key, id, entities.list, place, served, deleted, scrubbed >= ?4 AS scrub,
        iif(shared OR visible, line, NULL) AS line
      FROM entities INDEXED BY entity_news CROSS JOIN entity_lists ON name = entities.list
        LEFT JOIN entity_viewers ON entity = number AND entity_viewers.account = ?1
      WHERE (shared OR visible IS NOT NULL) AND (served > 0 OR deleted)
      """
    case .lackedHeads:
      """
      SELECT asked.changed, asked.report AS key, \(headColumns)
      FROM (SELECT report, changed FROM lacked_heads WHERE device = ?2) AS asked
        CROSS JOIN reports ON reports.id = asked.report CROSS JOIN operations ON number = head
      WHERE reports.account = ?1
      """
    case .ownHeads: "\(head) AND device = ?2 AND head = number"
    case .uploads:
      """
      SELECT changed, CAST(printf('%020d', entry) AS BLOB) AS key, report, line, signature, entry
      FROM uploads WHERE account = ?1
      """
    }
  }

  /// - Parameter isVerdictSent: Whether a head's verdict has just gone among the device's own.
  private func parts(of kind: NewsKind, in row: Row, isVerdictSent: Bool) throws -> [NewsItem.Part]
  {
    switch kind {
    case .lostPhotos, .heldPhotos:
      return try [
        .record(HoldingRecord(sha256: row.get("hash"), isHeld: row.get("held")), .holdings)
      ]
    case .erasures: return try [.signed(erasure(row).signed(), .erasures)]
    case .carriedVerdicts: return try [.line(row.get("record"), .verdicts)]
    case .ownVerdicts: return try [verdict(in: row)]
    case .formFiles: return try [filePart(in: row)]
    case .forms: return try [.record(form(row), .forms)]
    case .othersOperations, .lackedHeads:
      return try [head(in: row), verdict(in: row), voidMark(in: row)].compactMap { $0 }
    case .ownHeads:
      let head = try head(in: row) ?? namedHead(in: row)
      return try [head, isVerdictSent ? nil : verdict(in: row), voidMark(in: row)].compactMap { $0 }
    case .reviews:
      let review = try NewsItem.Part.record(review(in: row), .reviews)
      // The device may have cleared a report that is returned, so that comes with its head.
      guard let head = try head(in: row) else { return [review] }
      return try [review, head, verdict(in: row)]
    case .removals: return try [.record(RemovalRecord(id: row.get("id")), .removals)]
    case .done:
      return try [.record(DoneRecord(id: row.get("id"), isDone: row.get("reports")), .done)]
    case .assignments: return try [.line(Self.assignmentLine(row), .assignments)]
    case .entityLists:
      let list = try EntityList(json: row.get("list"))
      return try [.record(EntityListRecord(list, withdrawn: row.get("withdrawn")), .entityLists)]
    case .entities: return try [.line(entityRecord(in: row).json.line, .entities)]
    case .uploads: return try [.line(upload(row).signed().line, .uploads)]
    }
  }

  /// The bytes are not in the row, since the rows are sorted in memory.
  private func filePart(in row: Row) throws -> NewsItem.Part {
    let (hash, part): (Digest, Int) = try (row.get("hash"), row.get("part"))
    let record = try FilePartRecord(sha256: hash, part: part, bytes: formFilePart(part, of: hash))
    return .line(record.json.line, .xformFiles)
  }

  private func entityRecord(in row: Row) throws -> EntityRecord {
    var record = try EntityRecord(id: row.get("id"), list: row.get("list"))
    record.row = try Self.entityRow(row)
    record.place = try row.optional("place") ?? 0
    record.served = try row.get("served")
    record.isDeleted = try row.get("deleted")
    record.isScrubbed = try row.optional("scrub") ?? false
    return record
  }

  private func head(in row: Row) throws -> NewsItem.Part? {
    guard let bytes: Bytes = try row.optional("line") else { return nil }
    return try .head(
      StoredLine(bytes, hash: row.get("hash")), row.get("signature"), of: row.get("report"))
  }

  private func review(in row: Row) throws -> ReviewRecord {
    try ReviewRecord(
      reportID: row.get("report"), hash: row.get("hash"),
      review: (row.optional("review_entry") as Int?).flatMap(review(at:))?.review())
  }

  /// A device that has cleared a report must hear again that it is void, when its head comes back.
  private func voidMark(in row: Row) -> NewsItem.Part? {
    guard let record = try? review(in: row), record.review != nil else { return nil }
    return .record(record, .reviews)
  }

  private func namedHead(in row: Row) throws -> NewsItem.Part {
    try .record(NamedHead(reportID: row.get("report"), hash: row.get("hash")), .namedHeads)
  }

  /// A decision that is damaged is left out, since the verdict must reach its device all the same.
  private func verdict(in row: Row) throws -> NewsItem.Part {
    let decisionLine = try? decision(row)?.checked(as: tr("a decision"))
    let record = try VerdictRecord(
      operationID: row.get("id") as OperationID, hash: row.get("hash"), verdict: Self.verdict(row),
      isOpen: row.get("open"),
      decision: decisionLine.map { try Decision(json: JSONValue(parsing: $0)) })
    return .record(record, .verdicts)
  }
}
