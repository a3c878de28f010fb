import SatchelCore
import SatchelFormat
import SatchelStorage

extension DepotReadTransaction {
  private static let keptQuery = """
    SELECT status, code, revision, faults, number, id, report, hash, line, signature, open,
      shown_head, decision, entries, received, account
    FROM operations
    """

  /// `Verdict.waitsForDecision`, in the words of the index `review`.
  private static let awaitsDecision =
    "open = 1 AND (status = 'CONFLICT' OR code = 'ACCESS_REVOKED')"

  func verdict(on id: OperationID) throws -> (hash: Digest, verdict: Verdict)? {
    try reader.first(
      "SELECT status, code, revision, faults, hash FROM operations WHERE id = ?", id
    ) {
      (try $0.get("hash"), try Self.verdict($0))
    }
  }

  func operation(_ id: OperationID) throws -> KeptOperation? {
    try reader.first("\(Self.keptQuery) WHERE id = ?", id, as: kept)
  }

  func operation(number: Int) throws -> KeptOperation {
    guard let kept = try reader.first("\(Self.keptQuery) WHERE number = ?", number, as: kept)
    else { throw SatchelError.storeDamaged(tr("a report's newest revision is missing.")) }
    return kept
  }

  func operation(of entry: ReportHistory.Entry) throws -> KeptOperation {
    guard let kept = try operation(entry.id) else {
      throw SatchelError.storeDamaged(tr("the operation \(entry.id) is missing."))
    }
    return kept
  }

  func operationID(matching typed: String) throws -> OperationID {
    try reader.resolve(typed, in: "operations", noun: tr("operation"), listedIn: .openProposals)
  }

  /// In the order of arrival.
  func operations(of report: ReportID) throws -> [KeptOperation] {
    try reader.all("\(Self.keptQuery) WHERE report = ? ORDER BY number", report, as: kept)
  }

  func operations(numbered numbers: Range<Int>) throws -> [KeptOperation] {
    try reader.all(
      "\(Self.keptQuery) WHERE number >= ? AND number < ? ORDER BY number", numbers.lowerBound,
      numbers.upperBound, as: kept)
  }

  func operationsAwaitingDecision() throws -> [KeptOperation] {
    try reader.all(
      "\(Self.keptQuery) INDEXED BY review WHERE \(Self.awaitsDecision)", as: kept
    ).sorted { $0.number < $1.number }
  }

  /// Those with a version that waits for a person.
  func reportsAwaitingDecision(on form: String?) throws -> [ReportID] {
    try reader.all(
      """
      SELECT DISTINCT report FROM operations INDEXED BY review WHERE \(Self.awaitsDecision)
        AND (?1 IS NULL OR ?1 = (SELECT form FROM reports WHERE id = report)) ORDER BY report
      """, form
    ) { try $0.get("report") }
  }

  func hasDisplaced(_ hash: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM displaced WHERE hash = ?", hash)
  }

  func reviewCount(of account: String) throws -> Int {
    try reader.count(
      "SELECT count(*) FROM operations INDEXED BY review WHERE account = ? AND \(Self.awaitsDecision)",
      account)
  }

  func history(of report: ReportID, account: String) throws -> ReportHistory {
    let sql = """
      SELECT status, code, revision, faults, id, hash, kind, device, links, open FROM operations INDEXED BY history
      WHERE report = ? AND account = ? ORDER BY number
      """
    return ReportHistory(
      try reader.all(sql, report, account) { row in
        let links: JSONValue = try row.optional("links") ?? .emptyObject
        let base = try (links.optional("base") as OperationID?).map {
          ReportOperation.Base(id: $0, hash: try links.get("hash"), revision: nil)
        }
        return try ReportHistory.Entry(
          id: row.get("id"), hash: row.get("hash"), kind: row.get("kind"),
          deviceID: row.get("device"), base: base,
          resolves: links.optional("resolves") ?? [], verdict: Self.verdict(row),
          isOpen: row.get("open")
        )
      })
  }

  fileprivate static func faults(_ verdict: Verdict) -> JSONValue? {
    verdict.faults.isEmpty ? nil : verdict.faults.json
  }

  static func verdict(_ row: Row) throws -> Verdict {
    try Verdict(
      status: row.get("status"), code: row.optional("code"), revision: row.optional("revision"),
      faults: (row.optional("faults") as JSONValue?).map([FieldFault].init(json:)) ?? [])
  }

  /// From the columns `decision` and `entries`. The last entry has the decision's hash.
  func decision(_ row: Row) throws -> StoredLine? {
    guard let line: Bytes = try row.optional("decision") else { return nil }
    let entry = try [Int](json: row.get("entries")).last.flatMap(ledgerEntry)
    guard case .ruling(let ruling) = entry else { return StoredLine(line, hash: nil) }
    return StoredLine(line, hash: ruling.decisionHash)
  }

  private func kept(_ row: Row) throws -> KeptOperation {
    let hash: Digest = try row.get("hash")
    return try KeptOperation(
      number: row.get("number"), id: row.get("id"), reportID: row.get("report"), hash: hash,
      line: StoredLine(row.get("line"), hash: hash), signature: row.get("signature"),
      verdict: Self.verdict(row), isOpen: row.get("open"), shownHead: row.get("shown_head"),
      decision: decision(row), entries: [Int](json: row.get("entries")),
      received: row.get("received"), account: row.get("account"))
  }
}

extension DepotWriteTransaction {
  /// Returns its number.
  func insert(
    _ operation: ReportOperation, signed: SignedLine, hash: Digest, verdict: Verdict, isOpen: Bool,
    head: Int,
    entry: Int, received: Timestamp
  ) throws -> Int {
    let links: JSONValue? =
      operation.base == nil && operation.resolves.isEmpty
      ? nil
      : .sparse([
        "base": operation.base?.id, "hash": operation.base?.hash, "resolves": operation.resolves,
      ])
    return try writer.insert(
      """
      INSERT INTO operations (
        id, hash, report, account, device, kind, links, status, code, revision, faults, open,
        shown_head, entries, received, changed, signature, line)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """,
      operation.id, hash, operation.reportID, operation.author.account, operation.author.deviceID,
      operation.kind,
      links, verdict.status, verdict.code, verdict.revision, Self.faults(verdict), isOpen, head,
      "[\(entry)]",
      received, entry, signed.signature, signed.line)
  }

  /// Keeps a signed line whose operation ID was already taken by other bytes (V3).
  func insertDisplaced(_ signed: SignedLine, hash: Digest, entry: Int) throws {
    try writer.run(
      "INSERT INTO displaced (hash, entry, signature, line) VALUES (?, ?, ?, ?)", hash, entry,
      signed.signature, signed.line)
  }

  func update(_ kept: KeptOperation, changed: Int) throws {
    try writer.run(
      """
      UPDATE operations SET status = ?, code = ?, revision = ?, faults = ?, open = ?, shown_head = ?,
        entries = ?, changed = ? WHERE number = ?
      """, kept.verdict.status, kept.verdict.code, kept.verdict.revision, Self.faults(kept.verdict),
      kept.isOpen,
      kept.shownHead, kept.entries.json, changed, kept.number)
  }

  func save(decision line: Bytes, on id: OperationID) throws {
    try writer.run("UPDATE operations SET decision = ? WHERE id = ?", line, id)
  }

  func close(_ id: OperationID, changed: Int) throws {
    try writer.run("UPDATE operations SET open = 0, changed = ? WHERE id = ?", changed, id)
  }

  /// Makes a verdict news again, because a device has asked for it again. The line that it sent
  /// has just been checked, so it replaces the stored one, which may have been corrupted.
  ///
  /// - Returns: Whether it was.
  func repeatVerdict(on id: OperationID, signed: SignedLine, changed: Int) throws -> Bool {
    // A table that had to leave the report out must get it with its next cursor.
    let mended = try writer.run(
      "UPDATE reports SET changed = ? WHERE id = (SELECT report FROM operations WHERE id = ? AND line != ?)",
      changed, id, signed.line)
    try writer.run(
      "UPDATE operations SET changed = ?, line = ?, signature = ? WHERE id = ?", changed,
      signed.line, signed.signature, id)
    return mended > 0
  }

  func setShownHead(_ revision: Int, of report: ReportID) throws {
    try writer.run(
      "UPDATE operations SET shown_head = ? WHERE report = ? AND open = 1", revision, report)
  }

  func keepForReceipt(_ record: VerdictRecord, to device: PartyID, changed: Int) throws {
    try writer.run(
      "INSERT OR REPLACE INTO answers (device, hash, record, changed) VALUES (?, ?, ?, ?)", device,
      record.hash, record.json.line,
      changed)
  }

}
