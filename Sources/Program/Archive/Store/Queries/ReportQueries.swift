import SatchelCore

extension ArchiveReadTransaction {
  private static let counts = "head IS NOT NULL AND NOT duplicate AND review <> 'void'"

  /// A column of a report's head. No join is used, so that the plan needs no statistics.
  static func ofHead(_ column: String) -> String {
    """
    (SELECT \(column) FROM operations
      WHERE depot = ?2 AND report = reports.id AND hash = head) AS \(column)
    """
  }

  func reportCount(of history: History) throws -> Int {
    try sql.count(
      "SELECT count(*) AS count FROM reports WHERE history = ?1 AND \(Self.counts)", history.number)
  }

  func duplicateHeads(of history: History) throws -> [Bytes] {
    let lines: [Bytes?] = try sql.all(
      "SELECT \(Self.ofHead("line")) FROM reports WHERE history = ?1 AND duplicate ORDER BY received, id",
      history.number, history.depot
    ) { try $0.optional("line") }
    return lines.compactMap { $0 }
  }

  /// By their hashes, without any that cannot be read.
  func operations(of report: ReportID, in history: History) throws -> [Digest: ReportOperation] {
    var operations: [Digest: ReportOperation] = [:]
    _ = try sql.all(
      "SELECT hash, line FROM operations WHERE depot = ?1 AND report = ?2", history.depot, report
    ) { row in
      let line: Bytes = try row.get("line")
      operations[try row.get("hash")] = try? ReportOperation(line: line)
    }
    return operations
  }

  /// - Parameter form: Only by reports on this one.
  func answeredAssignments(of history: History, on form: String?) throws -> Set<String> {
    let answers: [(id: String?, form: String?)] = try sql.all(
      "SELECT DISTINCT \(Self.ofHead("assignment")), \(Self.ofHead("form")) FROM reports WHERE history = ?1 AND \(Self.counts)",
      history.number, history.depot
    ) { try ($0.optional("assignment"), $0.optional("form")) }
    return Set(answers.filter { form == nil || $0.form == form }.compactMap(\.id))
  }

  /// How many of the reports that count in one history have no head in another. Erased ones are in neither.
  func reportCount(of history: History, lackedBy other: History) throws -> Int {
    try sql.count(
      """
      SELECT count(*) AS count FROM (
        SELECT id FROM reports WHERE history = ?1 AND \(Self.counts)
        EXCEPT SELECT id FROM reports WHERE history = ?2 AND head IS NOT NULL) AS lacked
      """, history.number, other.number)
  }
}

extension ArchiveWriteTransaction {
  private static let reportFacts = "id, head, revision, duplicate, received, revised, review, mark"

  func apply(_ changes: [ReportChange], to history: History) throws {
    try apply(changes, to: history, in: "reports")
  }

  /// Works `reports` out afresh from the ledger. Returns whether that changed anything.
  @discardableResult
  func replayReports(of history: History) throws -> Bool {
    try sql.run("CREATE TEMP TABLE replayed AS SELECT * FROM reports WHERE false")
    try sql.run("CREATE UNIQUE INDEX replayed_ids ON replayed (history, id)")
    try forEachPage(of: history) {
      try apply(ReportChange.all(in: $0), to: history, in: "replayed")
    }
    try dropErasedReports(of: history, from: "replayed")
    func count(in table: String, notIn other: String) throws -> Int {
      try sql.count(
        """
        SELECT count(*) AS count FROM (
          SELECT \(Self.reportFacts) FROM \(table) WHERE history = ?1
          EXCEPT SELECT \(Self.reportFacts) FROM \(other) WHERE history = ?1) AS differing
        """, history.number)
    }
    let differs =
      try count(in: "reports", notIn: "replayed") + count(in: "replayed", notIn: "reports") > 0
    if differs {
      try sql.run("DELETE FROM reports WHERE history = ?1", history.number)
      try sql.run("INSERT INTO reports SELECT * FROM replayed")
    }
    try sql.run("DROP TABLE replayed")
    return differs
  }

  func dropErasedReports(of history: History, from table: String = "reports") throws {
    try sql.run(
      "DELETE FROM \(table) WHERE history = ?1 AND id IN (SELECT report FROM erasures WHERE depot = ?2)",
      history.number, history.depot)
  }

  /// Has the next table that goes by a cursor include these.
  func markChanged(_ reports: [ReportID], in history: History) throws {
    try sql.run(
      "UPDATE reports SET step = ?2 WHERE history = ?1 AND id IN (…)", history.number, history.step,
      in: reports)
  }

  func markAllChanged(in history: History) throws {
    try sql.run("UPDATE reports SET step = ?2 WHERE history = ?1", history.number, history.step)
  }

  private func apply(_ changes: [ReportChange], to history: History, in table: String) throws {
    let rows = changes.map { change -> ArchiveSQL.Values in
      let head = change.head
      return [
        history.number, history.step, change.id, head?.hash, head?.revision, head?.isDuplicate,
        change.received, head?.time, change.review?.state, change.review?.hash,
      ]
    }
    let kept = ["head", "revision", "duplicate", "revised", "review"].map {
      "\($0) = coalesce(excluded.\($0), \(table).\($0))"
    }
    try sql.insert(
      rows, into: table, columns: "history, step, \(Self.reportFacts)",
      onConflict: """
        (history, id) DO UPDATE SET step = excluded.step, \(kept.joined(separator: ", ")),
          mark = CASE WHEN excluded.review IS NULL THEN \(table).mark ELSE excluded.mark END
        """)
  }
}
