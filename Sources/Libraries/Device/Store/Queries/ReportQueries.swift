import SatchelCore
import SatchelFormat
import SatchelStorage

extension ReportState: SQLValue {}

extension DeviceReadTransaction {
  private static let reportQuery = """
    SELECT number, id, form, assignment, assignment_hash, head, shown_head, state, code,
      sealed_draft IS NOT NULL AS has_draft
    FROM reports
    """

  /// It is not cleared until it is corrected (W3).
  fileprivate static let isReturned = "(review IS 'returned' AND reviewed_head IS head)"
  private static let summaryQuery = """
    SELECT number, id, form, assignment, state, code, photos_missing, started,
      (SELECT coalesce(revision, forgotten_revision) FROM operations WHERE number = head) AS revision,
      (SELECT min(exports) FROM operations WHERE report = reports.number AND status IS NULL AND kind = 'write')
        AS fewest_exports,
      (SELECT max(exports) FROM operations WHERE report = reports.number AND status IS NULL) AS most_exports,
      sealed_name, sealed_person, sync_failed, iif(reviewed_head = head, sealed_review, NULL) AS sealed_review
    FROM reports
    """

  func report(_ id: ReportID) throws -> StoredReport? {
    try reader.first("\(Self.reportQuery) WHERE id = ?", id, as: Self.report)
  }

  func existingReport(_ id: ReportID) throws -> StoredReport {
    guard let report = try report(id) else {
      throw SatchelError(
        .notFound, tr("There is no report \(id)."), remedy: .seeList(.deviceReports))
    }
    return report
  }

  func report(number: Int) throws -> StoredReport? {
    try reader.first("\(Self.reportQuery) WHERE number = ?", number, as: Self.report)
  }

  func reportID(matching typed: String) throws -> ReportID {
    try reader.resolve(typed, in: "reports", noun: tr("report"), listedIn: .deviceReports)
  }

  func reportNumbers() throws -> [Int] {
    try reader.all("SELECT number FROM reports ORDER BY number") { try $0.get("number") }
  }

  func summaries(in state: ReportState?, after number: Int? = nil, limit: Int = .max) throws
    -> [ReportSummary]
  {
    try reader.all(
      "\(Self.summaryQuery) WHERE \(Self.isIn(state)) AND number > ?2 ORDER BY number LIMIT ?3",
      state, number ?? 0, limit, as: summary(in:))
  }

  func newestSummaries(in state: ReportState?, before number: Int?, skipping: Int, limit: Int)
    throws -> [ReportSummary]
  {
    try reader.all(
      "\(Self.summaryQuery) WHERE \(Self.isIn(state)) AND number < ?2 ORDER BY number DESC LIMIT ?3 OFFSET ?4",
      state, number ?? .max, limit, skipping, as: summary(in:))
  }

  /// Spelt out for each case, so that SQLite can use its index.
  private static func isIn(_ state: ReportState?) -> String {
    state == nil ? "?1 IS NULL" : "state = ?1"
  }

  /// Those that the office has sent back, and that nobody has begun to correct.
  func returnedSummaries() throws -> [ReportSummary] {
    try reader.all(
      "\(Self.summaryQuery) WHERE review = 'returned' ORDER BY number", as: summary(in:)
    ).filter(\.waitsForCorrection)
  }

  func summaries(ofAssignment id: String) throws -> [ReportSummary] {
    try reader.all(
      "\(Self.summaryQuery) WHERE assignment = ? ORDER BY number", id, as: summary(in:))
  }

  func summary(of id: ReportID) throws -> ReportSummary? {
    try reader.first("\(Self.summaryQuery) WHERE id = ?", id, as: summary(in:))
  }

  func counts() throws -> ReportCounts {
    var counts = ReportCounts()
    for state in ReportState.allCases {
      counts.byState[state] = try reader.count(
        "SELECT count(*) FROM reports WHERE state = ?", state)
    }
    counts.returned = try returnedSummaries().count
    return counts
  }

  func draft(of report: Int) throws -> Draft? {
    guard let sealed = try sealedDraft(of: report) else { return nil }
    do { return try sealer.unseal(sealed, as: Draft.self) } catch let error as SatchelError {
      guard let id = try self.report(number: report)?.id else { throw error }
      throw SatchelError(
        .storeDamaged, tr("The draft of the report \(id.short) is damaged. \(error.message)"),
        remedy: .discardDamagedDraft(id))
    }
  }

  /// Fails if the report has none.
  func existingDraft(of report: StoredReport) throws -> Draft {
    guard let draft = try draft(of: report.number) else {
      throw SatchelError(
        .wrongState,
        tr("The report \(report.id.short) is completed and has no draft. Nothing was changed."),
        remedy: .openDraft(report.id))
    }
    return draft
  }

  /// As it is stored, readable or not.
  func sealedDraft(of report: Int) throws -> Bytes? {
    try reader.first("SELECT sealed_draft FROM reports WHERE number = ?", report) {
      try $0.optional("sealed_draft")
    }
  }

  func draftPhotos(of report: Int) throws -> [Digest] {
    try reader.all("SELECT hash FROM report_photos WHERE report = ? AND in_draft = 1", report) {
      try $0.get("hash")
    }
  }

  func confirmedReports() throws -> [ConfirmedReport] {
    try reader.all(
      """
      SELECT number, confirmed_length, confirmed_by_depot, confirmed_by_device FROM reports
      WHERE state = 'SYNCED' AND NOT has_work AND confirmed_length IS NOT NULL AND NOT \(Self.isReturned)
      """
    ) {
      try ConfirmedReport(
        number: $0.get("number"), length: $0.get("confirmed_length"),
        depotTime: $0.get("confirmed_by_depot"), deviceTime: $0.get("confirmed_by_device"))
    }
  }

  private static func report(_ row: Row) throws -> StoredReport {
    try StoredReport(
      number: row.get("number"), id: row.get("id"), formID: row.get("form"),
      assignmentID: row.optional("assignment"),
      assignmentHash: row.optional("assignment_hash"),
      head: row.optional("head"), shownHead: row.optional("shown_head"), state: row.get("state"),
      code: row.optional("code"), hasDraft: row.get("has_draft"))
  }

  private func summary(in row: Row) throws -> ReportSummary {
    try ReportSummary(
      number: row.get("number"), id: row.get("id"), formID: row.get("form"),
      assignmentID: row.optional("assignment"),
      state: row.get("state"),
      code: row.optional("code"),
      missingPhotoCount: row.get("photos_missing"), started: row.get("started"),
      revision: row.optional("revision"),
      fewestExports: row.optional("fewest_exports"),
      mostExports: row.optional("most_exports") ?? 0, hasFailedSync: row.get("sync_failed"),
      review: row.optional("sealed_review").flatMap { try? sealer.unseal($0, as: Review.self) },
      name: row.optional("sealed_name").flatMap { try? sealer.unseal($0).text },
      filledBy: row.optional("sealed_person").flatMap { try? sealer.unseal($0).text })
  }
}

extension DeviceWriteTransaction {
  func insertReport(
    _ id: ReportID, form: String, assignment: String?, assignmentHash: Digest?, started: Timestamp
  ) throws -> StoredReport {
    let number = try writer.insert(
      "INSERT INTO reports (id, form, assignment, assignment_hash, started) VALUES (?, ?, ?, ?, ?)",
      id, form, assignment,
      assignmentHash, started)
    return StoredReport(
      number: number, id: id, formID: form, assignmentID: assignment,
      assignmentHash: assignmentHash, head: nil, shownHead: nil,
      state: .draft, code: nil, hasDraft: false)
  }

  func removeReport(_ number: Int) throws {
    try writer.run("DELETE FROM reports WHERE number = ?", number)
  }

  /// Returns whether it was removed. A person may have begun to amend it since it was chosen.
  func removeIfStillConfirmed(_ report: ConfirmedReport) throws -> Bool {
    try writer.run(
      "DELETE FROM reports WHERE number = ? AND state = 'SYNCED' AND NOT has_work AND confirmed_length = ? AND NOT \(Self.isReturned)",
      report.number, report.length) > 0
  }

  /// Puts a report on the form and assignment of its head, as the next amendment must be (V9).
  func follow(_ head: ReportOperation, in report: StoredReport) throws {
    guard head.formID != report.formID || head.assignmentID != report.assignmentID else { return }
    try writer.run(
      "UPDATE reports SET form = ?, assignment = ?, assignment_hash = ? WHERE number = ?",
      head.formID, head.assignmentID, head.assignmentHash, report.number)
  }

  func save(_ draft: Draft?, of report: Int) throws {
    try writer.run(
      "UPDATE reports SET sealed_draft = ? WHERE number = ?",
      draft.map { sealer.seal($0.json.line) },
      report)
    try writer.run("DELETE FROM report_photos WHERE report = ? AND in_draft = 1", report)
    for photo in draft?.photos ?? [] {
      try writer.run(
        "INSERT OR IGNORE INTO report_photos (report, in_draft, hash) VALUES (?, 1, ?)", report,
        photo.sha256)
    }
  }

  /// Saves or removes the draft, and brings the report's state into line.
  func replaceDraft(of report: StoredReport, with draft: Draft?) throws {
    if draft != nil || report.hasDraft { try save(draft, of: report.number) }
    try refresh(report.number)
  }

  func editDraft(of id: ReportID, _ change: (inout Draft, StoredReport) throws -> Void) throws {
    let report = try existingReport(id)
    var draft = try existingDraft(of: report)
    try change(&draft, report)
    try replaceDraft(of: report, with: draft)
  }

  func setHead(_ operation: Int, of report: Int) throws {
    try writer.run(
      "UPDATE reports SET head = ?1, confirmed_length = NULL WHERE number = ?2 AND head IS NOT ?1",
      operation, report)
    try writer.run(
      "DELETE FROM lacked_heads WHERE report = (SELECT id FROM reports WHERE number = ?)", report)
  }

  /// Returns whether it is a return that this device had not heard of.
  func save(_ record: ReviewRecord) throws -> Bool {
    let old = try summary(of: record.reportID)?.review
    let review = record.review.flatMap { [.returned, .void].contains($0.state) ? $0 : nil }
    let count = try writer.run(
      "UPDATE reports SET review = ?, reviewed_head = ?, sealed_review = ? WHERE id = ?",
      review?.state, find(operationWithHash: record.hash)?.number,
      review.map { sealer.seal($0.json.line) }, record.reportID)
    return count > 0 && review?.state == .returned && review != old
  }

  func setShownHead(_ operation: Int?, of report: Int) throws {
    try writer.run("UPDATE reports SET shown_head = ? WHERE number = ?", operation, report)
  }

  /// Works out again what follows from a report's draft, operations and photos.
  func refresh(_ number: Int) throws {
    guard let report = try report(number: number) else { return }
    let history = try history(of: report)
    let missing = try unheldPhotos(of: number).count
    let (state, code) = report.hasDraft ? (.draft, nil) : history.state(missingPhotoCount: missing)
    let hasWork = missing > 0 || history.operations.contains { $0.status == nil }
    try writer.run(
      """
      UPDATE reports SET state = ?, code = ?, photos_missing = ?, has_work = ?4, sync_failed = sync_failed AND ?4,
        confirmed_length = CASE WHEN ? THEN confirmed_length END WHERE number = ?
      """, state, code, missing, hasWork, state == .synced && !hasWork, number)
    // It is kept apart so that it outlasts the report, even with a depot that does not say so.
    if let id = report.assignmentID, history.head?.revision != nil {
      try assumeDone(id)
    }
  }

  /// Starts the retention of reports that are confirmed and have nothing left to send (D9).
  func markConfirmed(
    at checkpoint: Checkpoint, depotTime: Timestamp, deviceTime: Timestamp,
    clocksPlausibleFrom earliest: Timestamp
  ) throws {
    try writer.run(
      """
      UPDATE reports SET confirmed_length = coalesce(confirmed_length, ?1), confirmed_by_depot = ?2, confirmed_by_device = ?3
      WHERE state = 'SYNCED' AND NOT has_work
        AND (confirmed_length IS NULL OR confirmed_by_depot < ?4 OR confirmed_by_device < ?4)
      """, checkpoint.length, depotTime, deviceTime, earliest)
  }
}
