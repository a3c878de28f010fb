import SatchelCore
import SatchelFormat
import SatchelStorage

struct StoredReport: Sendable {
  let number: Int
  let id: ReportID
  let formID: String
  let assignmentID: String?
  let assignmentHash: Digest?
  let head: Int?
  let shownHead: Int?
  let state: ReportState
  let hasDraft: Bool
}

extension ReportState: SQLValue {}

extension DeviceStore {
  private static let reportQuery = """
    SELECT number, id, form, assignment, assignment_hash, head, shown_head, state, sealed_draft IS NOT NULL FROM reports
    """
  private static let summaryQuery = """
    SELECT id, form, assignment, state, code, photos_missing, started,
      (SELECT coalesce(revision, forgotten_revision) FROM operations WHERE number = head),
      (SELECT min(exports) FROM operations WHERE report = reports.number AND status IS NULL AND kind = 'write'),
      (SELECT max(exports) FROM operations WHERE report = reports.number AND status IS NULL), sync_failed
    FROM reports
    """

  func report(_ id: ReportID) throws -> StoredReport? {
    try database.first("\(Self.reportQuery) WHERE id = ?", id, as: Self.report)
  }

  func report(number: Int) throws -> StoredReport? {
    try database.first("\(Self.reportQuery) WHERE number = ?", number, as: Self.report)
  }

  func reportID(matching typed: String) throws -> ReportID {
    try database.resolve(typed, in: "reports", noun: "report", listedBy: "device reports")
  }

  func reportNumbers() throws -> [Int] {
    try database.all("SELECT number FROM reports ORDER BY number") { try $0.get(0) }
  }

  func summaries(in state: ReportState?) throws -> [ReportSummary] {
    try database.all(
      "\(Self.summaryQuery) WHERE ?1 IS NULL OR state = ?1 ORDER BY number", state, as: Self.summary
    )
  }

  func newestSummaries(in state: ReportState?, skipping: Int, limit: Int) throws -> [ReportSummary]
  {
    let condition = state == nil ? "?1 IS NULL" : "state = ?1"
    return try database.all(
      "\(Self.summaryQuery) WHERE \(condition) ORDER BY number DESC LIMIT ?2 OFFSET ?3", state,
      limit, skipping, as: Self.summary)
  }

  func summaries(ofAssignment id: String) throws -> [ReportSummary] {
    try database.all(
      "\(Self.summaryQuery) WHERE assignment = ? ORDER BY number", id, as: Self.summary)
  }

  func summary(of id: ReportID) throws -> ReportSummary? {
    try database.first("\(Self.summaryQuery) WHERE id = ?", id, as: Self.summary)
  }

  func count(in state: ReportState) throws -> Int {
    try database.count("SELECT count(*) FROM reports WHERE state = ?", state)
  }

  func insertReport(
    _ id: ReportID, form: String, assignment: String?, assignmentHash: Digest?, started: Timestamp
  ) throws -> StoredReport {
    let number = try database.insert(
      "INSERT INTO reports (id, form, assignment, assignment_hash, started) VALUES (?, ?, ?, ?, ?)",
      id, form, assignment,
      assignmentHash, started)
    return StoredReport(
      number: number, id: id, formID: form, assignmentID: assignment,
      assignmentHash: assignmentHash, head: nil, shownHead: nil,
      state: .draft, hasDraft: false)
  }

  func removeReport(_ number: Int) throws {
    try database.run("DELETE FROM reports WHERE number = ?", number)
  }

  /// Returns whether it was. A person may have begun to amend it since it was chosen.
  func removeIfStillConfirmed(_ report: ConfirmedReport) throws -> Bool {
    try database.run(
      "DELETE FROM reports WHERE number = ? AND state = 'SYNCED' AND NOT has_work AND confirmed_length = ?",
      report.number, report.length) > 0
  }

  /// Puts a report on the form and assignment of its head, as the next amendment must be (V9).
  func follow(_ head: ReportOperation, in report: StoredReport) throws {
    guard head.formID != report.formID || head.assignmentID != report.assignmentID else { return }
    try database.run(
      "UPDATE reports SET form = ?, assignment = ?, assignment_hash = ? WHERE number = ?",
      head.formID, head.assignmentID, head.assignmentHash, report.number)
  }

  func draft(of report: Int) throws -> Draft? {
    guard let sealed = try sealedDraft(of: report) else { return nil }
    do { return try unseal(sealed, as: Draft.self) } catch let error as SatchelError {
      let id = try self.report(number: report)?.id.short ?? ""
      throw SatchelError(
        .storeDamaged, "The draft of the report \(id) is damaged. \(error.message)",
        hint: "`satchel device discard \(id)` sets its bytes aside, so that you can start again.")
    }
  }

  /// As it is stored, readable or not.
  func sealedDraft(of report: Int) throws -> Bytes? {
    try database.first("SELECT sealed_draft FROM reports WHERE number = ?", report) {
      try $0.optional("sealed_draft")
    }
  }

  func draftPhotos(of report: Int) throws -> [Digest] {
    try database.all("SELECT hash FROM report_photos WHERE report = ? AND in_draft = 1", report) {
      try $0.get("hash")
    }
  }

  func save(_ draft: Draft?, of report: Int) throws {
    try database.run(
      "UPDATE reports SET sealed_draft = ? WHERE number = ?", draft.map { seal($0.json.line) },
      report)
    try database.run("DELETE FROM report_photos WHERE report = ? AND in_draft = 1", report)
    for photo in draft?.photos ?? [] {
      try database.run(
        "INSERT OR IGNORE INTO report_photos (report, in_draft, hash) VALUES (?, 1, ?)", report,
        photo.sha256)
    }
  }

  func setHead(_ operation: Int, of report: Int) throws {
    try database.run(
      "UPDATE reports SET head = ?1, confirmed_length = NULL WHERE number = ?2 AND head IS NOT ?1",
      operation, report)
  }

  func setShownHead(_ operation: Int?, of report: Int) throws {
    try database.run("UPDATE reports SET shown_head = ? WHERE number = ?", operation, report)
  }

  /// Works out again what follows from a report's draft, operations and photos.
  func refresh(_ number: Int) throws {
    guard let report = try report(number: number) else { return }
    let trail = try trail(of: report)
    let missing = try unheldPhotos(of: number).count
    let (state, code) = report.hasDraft ? (.draft, nil) : trail.state(missingPhotoCount: missing)
    let hasWork = missing > 0 || trail.operations.contains { $0.status == nil }
    try database.run(
      """
      UPDATE reports SET state = ?, code = ?, photos_missing = ?, has_work = ?4, sync_failed = sync_failed AND ?4,
        confirmed_length = CASE WHEN ? THEN confirmed_length END WHERE number = ?
      """, state, code, missing, hasWork, state == .synced && !hasWork, number)
    // It is kept apart so that it outlasts the report, even with a depot that does not say so.
    if let id = report.assignmentID, trail.head?.revision != nil {
      try save(DoneRecord(id: id, isDone: true))
    }
  }

  /// Starts the retention of reports that are confirmed and have nothing left to send (D9).
  func markConfirmed(
    at checkpoint: Checkpoint, depotTime: Timestamp, deviceTime: Timestamp,
    clocksPlausibleFrom earliest: Timestamp
  ) throws {
    try database.run(
      """
      UPDATE reports SET confirmed_length = coalesce(confirmed_length, ?1), confirmed_by_depot = ?2, confirmed_by_device = ?3
      WHERE state = 'SYNCED' AND NOT has_work
        AND (confirmed_length IS NULL OR confirmed_by_depot < ?4 OR confirmed_by_device < ?4)
      """, checkpoint.length, depotTime, deviceTime, earliest)
  }

  func confirmedReports() throws -> [ConfirmedReport] {
    try database.all(
      """
      SELECT number, confirmed_length, confirmed_by_depot, confirmed_by_device FROM reports
      WHERE state = 'SYNCED' AND NOT has_work AND confirmed_length IS NOT NULL
      """
    ) {
      try ConfirmedReport(
        number: $0.get(0), length: $0.get(1), depotTime: $0.get(2), deviceTime: $0.get(3))
    }
  }

  private static func report(_ row: Row) throws -> StoredReport {
    try StoredReport(
      number: row.get(0), id: row.get(1), formID: row.get(2), assignmentID: row.optional(3),
      assignmentHash: row.optional(4),
      head: row.optional(5), shownHead: row.optional(6), state: row.get(7), hasDraft: row.get(8))
  }

  private static func summary(_ row: Row) throws -> ReportSummary {
    try ReportSummary(
      id: row.get(0), formID: row.get(1), assignmentID: row.optional(2), state: row.get(3),
      code: row.optional(4),
      missingPhotoCount: row.get(5), started: row.get(6), revision: row.optional(7),
      fewestExports: row.optional(8),
      mostExports: row.optional(9) ?? 0, hasFailedSync: row.get(10))
  }
}
