import SatchelCore
import SatchelFormat
import SatchelStorage

/// What has changed for a device, as the lines of a receipt or an invite.
extension DepotReadTransaction {
  /// Goes through one kind of news in the order of its cursors, until `wantsMore` returns false.
  func scanNews(
    _ kind: NewsKind, for account: String, device: PartyID?, from start: NewsCursor,
    verdictsFrom: NewsCursor,
    while wantsMore: (NewsItem) throws -> Bool
  ) throws {

    try reader.scan(
      """
      SELECT * FROM (\(Self.query(for: kind)))
      WHERE changed >= ?3 AND (changed, key) >= (?3, ?4) ORDER BY changed, key
      """, account, device, start.position, start.key
    ) { row in
      let cursor = try NewsCursor(position: row.get("changed"), key: row.get("key"))
      // A head goes with its verdict, unless that has just gone among the device's own.
      let needsVerdict =
        kind == .othersOperations || (kind == .ownHeads && cursor < verdictsFrom)
      let parts = Result {
        try [part(of: kind, in: row), needsVerdict ? verdict(in: row) : nil].compactMap { $0 }
          + companions(of: kind, in: row)
      }
      return try wantsMore(
        NewsItem(cursor: cursor, subject: subject(of: kind, in: row), parts: parts))
    }
  }

  func hasNews(_ kind: NewsKind, for account: String, device: PartyID, from start: NewsCursor)
    throws -> Bool
  {
    try reader.exists(
      "SELECT 1 FROM (\(Self.query(for: kind))) WHERE changed >= ?3 AND (changed, key) >= (?3, ?4)",
      account, device, start.position, start.key)
  }

  /// The rows of a kind, for the account `?1` and the device `?2`.
  private static func query(for kind: NewsKind) -> String {
    let verdict = """
      SELECT operations.changed, hash AS key, hash, operations.id, status, code, operations.revision,
        faults, open, decision, entries
      """
    let head = """
      \(verdict), report, form, signature, iif(head = number, line, NULL) AS line,
        iif(head = number AND review = 'void', review_entry, NULL) AS review_entry
      FROM operations CROSS JOIN reports ON reports.id = report WHERE operations.account = ?1
      """
    let holding = """
      SELECT changed, hash AS key, hash, held OR erased AS told FROM holdings INDEXED BY holding_news WHERE account = ?1
      """
    return switch kind {
    case .lostPhotos: "\(holding) AND NOT (held OR erased)"
    case .erasures:
      "SELECT changed, x'' AS key, id, account, arrived, signature, line FROM erasures WHERE account = ?1"
    case .carriedVerdicts: "SELECT changed, hash AS key, record FROM answers WHERE device = ?2"
    case .ownVerdicts: "\(verdict) FROM operations WHERE account = ?1 AND device = ?2"
    case .heldPhotos: "\(holding) AND (held OR erased)"
    case .formFiles:
      """
      SELECT changed, CAST(hex(hash) || printf('%06d', part) AS BLOB) AS key, hash, part
      FROM form_files CROSS JOIN form_file_parts USING (hash)
      """
    case .forms: "SELECT changed, hash AS key, id, version, hash, retired, source FROM forms"
    case .othersOperations: "\(head) AND device != ?2"
    case .reviews:
      """
      SELECT review_changed AS changed, hash AS key, hash, operations.id, status, code, operations.revision,
        faults, open, decision, entries, report, form, signature, review_entry,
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
      SELECT changed, hash AS key, id, form, hash, line FROM assignments JOIN assignment_versions USING (hash)
      WHERE account = ?1 AND NOT cancelled
      """
    case .ownHeads: "\(head) AND device = ?2 AND head = number"
    case .uploads:
      """
      SELECT changed, CAST(printf('%020d', entry) AS BLOB) AS key, report, line, signature, entry,
        coalesce((SELECT form FROM reports WHERE id = report), '') AS form
      FROM uploads WHERE account = ?1
      """
    }
  }

  private func part(of kind: NewsKind, in row: Row) throws -> NewsItem.Part? {
    switch kind {
    case .lostPhotos, .heldPhotos:
      try .record(HoldingRecord(sha256: row.get("hash"), isHeld: row.get("told")), .holdings)
    case .erasures: try .signed(erasure(row).signed(), .erasures)
    case .carriedVerdicts: try .line(row.get("record"), .verdicts)
    case .ownVerdicts: try verdict(in: row)
    case .formFiles: try filePart(in: row)
    case .forms: try .record(form(row), .forms)
    case .othersOperations, .ownHeads: try head(in: row)
    case .reviews: try .record(review(in: row), .reviews)
    case .removals: try .record(RemovalRecord(id: row.get("id")), .removals)
    case .done: try .record(DoneRecord(id: row.get("id"), isDone: row.get("reports")), .done)
    case .assignments: try .line(Self.assignmentLine(row), .assignments)
    case .uploads: try .line(upload(row).signed().line, .uploads)
    }
  }

  private func subject(of kind: NewsKind, in row: Row) throws -> NewsItem.Subject? {
    switch kind {
    case .forms: try .form(row.get("hash"))
    case .assignments: try .assignment(row.get("id"), form: row.get("form"))
    case .othersOperations, .reviews, .ownHeads, .uploads:
      try .report(row.get("report"), form: row.get("form"))
    default: nil
    }
  }

  /// The bytes are not in the row, since the rows are sorted in memory.
  private func filePart(in row: Row) throws -> NewsItem.Part {
    let (hash, part): (Digest, Int) = try (row.get("hash"), row.get("part"))
    let record = try FilePartRecord(sha256: hash, part: part, bytes: formFilePart(part, of: hash))
    return .line(record.json.line, .xformFiles)
  }

  /// The form version of a report's head. Nil if it has none, or if that is damaged.
  func formOfHead(of report: ReportID) throws -> Digest? {
    try reader.first(
      "SELECT line FROM reports JOIN operations ON number = head WHERE reports.id = ?", report
    ) {
      try? ReportOperation(line: $0.get("line")).formHash
    }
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

  /// A device may have cleared the report. A return then needs its head, and a head its void.
  private func companions(of kind: NewsKind, in row: Row) throws -> [NewsItem.Part] {
    switch kind {
    case .reviews: try head(in: row).map { [$0, try verdict(in: row)] } ?? []
    case .othersOperations, .ownHeads:
      if let record = try? review(in: row), record.review != nil {
        [.record(record, .reviews)]
      } else {
        []
      }
    default: []
    }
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
