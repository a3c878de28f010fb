import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// An operation that the depot keeps.
struct KeptOperation: Sendable {
  let number: Int
  let id: OperationID
  let hash: Digest
  let signed: SignedLine
  var verdict: Verdict
  var isOpen: Bool
  /// The report's revision when this was judged, or when a person last looked at it (C3).
  var shownHead: Int
  /// The line whose hash is in the ledger, if a person has decided.
  var decisionLine: Bytes?
  /// The positions of its verdicts and decision in the ledger.
  var entries: [Int]
  let received: Timestamp

  /// As the depot spells it, which the line need not.
  let account: String

  func operation() throws -> ReportOperation {
    guard Digest(of: signed.line) == hash else {
      throw SatchelError.storeDamaged("the operation \(id) does not match its hash.")
    }
    var operation = try ReportOperation(line: signed.line)
    operation.author.account = account
    return operation
  }

  func historyItem() throws -> HistoryItem {
    HistoryItem(
      operation: try operation(), verdict: verdict, isOpen: isOpen,
      decision: try Self.decision(in: decisionLine))
  }

  static func decision(in line: Bytes?) throws -> Decision? {
    try line.map { try Decision(json: JSONValue(parsing: $0)) }
  }
}

extension DepotStore {
  private static let verdictColumns = "status, code, operations.revision, faults"
  private static let keptQuery = """
    SELECT \(verdictColumns), number, id, hash, line, signature, open, shown_head, decision, entries, received, account FROM operations
    """
  private static let awaitsDecision =
    "open = 1 AND (status = 'CONFLICT' OR code = 'ACCESS_REVOKED')"

  func verdict(on id: OperationID) throws -> (hash: Digest, verdict: Verdict)? {
    try database.first(
      "SELECT status, code, revision, faults, hash FROM operations WHERE id = ?", id
    ) {
      (try $0.get(4), try Self.verdict($0))
    }
  }

  func operation(_ id: OperationID) throws -> KeptOperation? {
    try database.first("\(Self.keptQuery) WHERE id = ?", id, as: Self.kept)
  }

  func operation(of entry: ReportHistory.Entry) throws -> KeptOperation {
    guard let kept = try operation(entry.id) else {
      throw SatchelError.storeDamaged("the operation \(entry.id) is missing.")
    }
    return kept
  }

  func operationID(matching typed: String) throws -> OperationID {
    try database.resolve(typed, in: "operations", noun: "operation", listedBy: "depot review")
  }

  /// In the order of arrival.
  func operations(of report: ReportID) throws -> [KeptOperation] {
    try database.all("\(Self.keptQuery) WHERE report = ? ORDER BY number", report, as: Self.kept)
  }

  func operations(after number: Int, limit: Int) throws -> [KeptOperation] {
    try database.all(
      "\(Self.keptQuery) WHERE number > ? ORDER BY number LIMIT ?", number, limit, as: Self.kept)
  }

  func operationsAwaitingDecision() throws -> [KeptOperation] {
    try database.all(
      "\(Self.keptQuery) INDEXED BY review WHERE \(Self.awaitsDecision)", as: Self.kept
    ).sorted { $0.number < $1.number }
  }

  func reviewCount(of account: String) throws -> Int {
    try database.count(
      "SELECT count(*) FROM operations INDEXED BY review WHERE account = ? AND \(Self.awaitsDecision)",
      account)
  }

  func history(of report: ReportID, account: String) throws -> ReportHistory {
    let sql = """
      SELECT status, code, revision, faults, id, hash, kind, device, links, open FROM operations INDEXED BY history
      WHERE report = ? AND account = ? ORDER BY number
      """
    return ReportHistory(
      try database.all(sql, report, account) { row in
        let links: JSONValue = try row.optional(8) ?? .emptyObject
        let base = try (links.optional("base") as OperationID?).map {
          ReportOperation.Base(id: $0, hash: try links.get("hash"), revision: nil)
        }
        return try ReportHistory.Entry(
          id: row.get(4), hash: row.get(5), kind: row.get(6), deviceID: row.get(7), base: base,
          resolves: links.optional("resolves") ?? [], verdict: Self.verdict(row), isOpen: row.get(9)
        )
      })
  }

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
    return try database.insert(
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

  func keepDisplaced(_ signed: SignedLine, hash: Digest, entry: () throws -> Int) throws {
    guard try database.count("SELECT 1 FROM displaced WHERE hash = ?", hash) == 0 else { return }
    try database.run(
      "INSERT INTO displaced (hash, entry, signature, line) VALUES (?, ?, ?, ?)", hash, entry(),
      signed.signature, signed.line)
  }

  func update(_ kept: KeptOperation, changed: Int) throws {
    try database.run(
      """
      UPDATE operations SET status = ?, code = ?, revision = ?, faults = ?, open = ?, shown_head = ?,
        decision = ?, entries = ?, changed = ? WHERE number = ?
      """, kept.verdict.status, kept.verdict.code, kept.verdict.revision, Self.faults(kept.verdict),
      kept.isOpen,
      kept.shownHead, kept.decisionLine, kept.entries.json, changed, kept.number)
  }

  func close(_ id: OperationID, changed: Int) throws {
    try database.run("UPDATE operations SET open = 0, changed = ? WHERE id = ?", changed, id)
  }

  /// Makes a verdict news again, because a device has asked for it again. The line that it sent
  /// has just been checked, so it replaces the stored one, which may have rotted.
  func repeatVerdict(on id: OperationID, signed: SignedLine, changed: Int) throws {
    try database.run(
      "UPDATE operations SET changed = ?, line = ?, signature = ? WHERE id = ?", changed,
      signed.line, signed.signature, id)
  }

  func setShownHead(_ revision: Int, of report: ReportID) throws {
    try database.run(
      "UPDATE operations SET shown_head = ? WHERE report = ? AND open = 1", revision, report)
  }

  func owe(_ record: VerdictRecord, to device: PartyID, changed: Int) throws {
    try database.run(
      "INSERT OR REPLACE INTO answers (device, hash, record, changed) VALUES (?, ?, ?, ?)", device,
      record.hash, record.json.line,
      changed)
  }

  func forEachAnswer(to device: PartyID, since position: Int, _ body: (Bytes) throws -> Void) throws
  {
    try database.forEach(
      "SELECT record FROM answers WHERE device = ? AND changed >= ?", device, position
    ) { try body($0.get(0)) }
  }

  func forEachVerdict(
    of account: String, signedBy device: PartyID?, since position: Int,
    _ body: (VerdictRecord) throws -> Void
  ) throws {
    try database.forEach(
      """
      SELECT status, code, revision, faults, id, hash, open, decision FROM operations
      WHERE account = ?1 AND changed >= ?2 AND (?3 IS NULL OR device = ?3) ORDER BY changed
      """, account, position, device
    ) { row in
      try body(
        VerdictRecord(
          operationID: row.get(4) as OperationID, hash: row.get(5), verdict: Self.verdict(row),
          isOpen: row.get(6),
          decision: KeptOperation.decision(in: row.optional(7))))
    }
  }

  /// One that has rotted is left out, rather than passed on under the depot's signature.
  func forEachHead(of account: String, since position: Int, _ body: (SignedLine) throws -> Void)
    throws
  {
    try database.forEach(
      """
      SELECT line, signature, hash FROM operations CROSS JOIN reports ON reports.id = report AND head = number
      WHERE operations.account = ? AND operations.changed >= ? ORDER BY operations.changed
      """, account, position
    ) { row in
      let signed = try SignedLine(line: row.get(0), signature: row.get(1))
      if try Digest(of: signed.line) == row.get(2) { try body(signed) }
    }
  }

  private static func faults(_ verdict: Verdict) -> JSONValue? {
    verdict.faults.isEmpty ? nil : verdict.faults.json
  }

  /// From the first four columns.
  private static func verdict(_ row: Row) throws -> Verdict {
    try Verdict(
      status: row.get(0), code: row.optional(1), revision: row.optional(2),
      faults: (row.optional(3) as JSONValue?).map([FieldFault].init(json:)) ?? [])
  }

  private static func kept(_ row: Row) throws -> KeptOperation {
    try KeptOperation(
      number: row.get(4), id: row.get(5), hash: row.get(6),
      signed: SignedLine(line: row.get(7), signature: row.get(8)),
      verdict: verdict(row), isOpen: row.get(9), shownHead: row.get(10),
      decisionLine: row.optional(11),
      entries: [Int](json: row.get(12)), received: row.get(13), account: row.get(14))
  }
}
