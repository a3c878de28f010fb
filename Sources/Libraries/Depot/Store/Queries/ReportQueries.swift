import SatchelCore
import SatchelStorage

extension DepotReadTransaction {
  private static let reportColumns = """
    id, account, form, assignment, revision, received, revised, duplicate_of, filled_by, name,
    coalesce(review, 'received') AS review,
    (SELECT count(*) FROM report_photos p WHERE p.report = reports.id AND p.account = reports.account AND missing = 1)
      + absent AS missing_photos
    """

  func owner(of report: ReportID) throws -> String? {
    try reader.first("SELECT account FROM reports WHERE id = ?", report) { try $0.get("account") }
  }

  /// The form and assignment of a report's head, if it has one.
  func subject(of report: ReportID) throws -> (form: String, assignment: String?)? {
    try reader.first(
      "SELECT form, assignment FROM reports WHERE id = ? AND head IS NOT NULL", report
    ) { (try $0.get("form"), try $0.optional("assignment")) }
  }

  func report(_ id: ReportID) throws -> DepotReport? {
    try reader.first(
      "SELECT \(Self.reportColumns) FROM reports WHERE id = ?", id, as: Self.report)
  }

  func report(knownAs localID: String, on device: PartyID) throws -> ReportID? {
    try reader.first(
      "SELECT report FROM local_ids WHERE device = ? AND local_id IN (?, ?)", device, localID,
      localID.asErasedLocalID
    ) { try $0.get("report") }
  }

  func reportID(matching typed: String) throws -> ReportID {
    do {
      return try reader.resolve(typed, in: "reports", noun: tr("report"), listedIn: .depotReports)
    } catch let error as SatchelError where error.code == .notFound {
      guard let notice = try? erasure(of: erasedReportID(matching: typed))?.notice() else {
        throw error
      }
      throw error.restated(
        message: notice.sentence, remedy: .advice(tr("Nothing of it is left here.")))
    }
  }

  /// In the order of their arrival, since an app's IDs tell nothing of time. `head` is the number
  /// of the operation that is the report's head.
  func forEachReport(
    _ filter: ReportFilter, _ body: (DepotReport, _ head: Int?) throws -> Void
  ) throws {
    try scanReports(filter, after: nil) { report, head in
      try body(report, head)
      return true
    }
  }

  /// The same, from the report after `last` and until `wantsMore` returns false.
  func scanReports(
    _ filter: ReportFilter, after last: DepotReport?,
    while wantsMore: (DepotReport, _ head: Int?) throws -> Bool
  ) throws {
    let missing =
      filter.onlyMissingPhotos
      ? "AND id IN (SELECT report FROM report_photos INDEXED BY missing_photos WHERE missing = 1 UNION SELECT id FROM reports WHERE absent > 0)"
      : ""
    try reader.scan(
      """
      SELECT \(Self.reportColumns), head FROM reports
      WHERE (?1 IS NULL OR account = ?1) AND (?2 IS NULL OR form = ?2) AND (?3 IS NULL OR assignment = ?3)
        AND (?4 IS NULL OR received >= ?4) AND (?5 IS NULL OR received < ?5) AND (?6 OR (head IS NOT NULL AND duplicate_of IS NULL))
        AND changed >= ?7 AND \(filter.id == nil ? "?8 IS NULL" : "id = ?8") \(missing)
        AND (?13 IS NULL OR filled_by = ?13 COLLATE NOCASE)
        AND iif(?9 IS NULL, ?10 OR review IS NOT 'void', coalesce(review, 'received') = ?9)
        \(last == nil ? "AND coalesce(?11, ?12) IS NULL" : "AND (received, id) > (?11, ?12)")
      ORDER BY received, id
      """, filter.account, filter.formID, filter.assignmentID,
      filter.from.map(Timestamp.init(startOfReaders:)),
      filter.until.map { Timestamp(startOfReaders: $0).adding(days: 1) }, filter.includesUnaccepted,
      filter.changedSince, filter.id, filter.review, filter.includesVoid, last?.received, last?.id,
      filter.filledBy?.asNewName
    ) { row in
      guard try filter.ids?.contains(row.get("id")) != false else { return true }
      return try wantsMore(Self.report(row), row.optional("head"))
    }
  }

  /// Reports whose head is not their newest revision, or whose revisions do not count up from 1.
  func reportsOutOfStep() throws -> [ReportID] {
    try reader.all(
      """
      SELECT id FROM reports WHERE head IS NOT
          (SELECT number FROM operations WHERE report = reports.id AND revision = reports.revision)
        OR (coalesce(revision, 0), coalesce(revision, 0)) !=
          (SELECT count(revision), coalesce(max(revision), 0) FROM operations WHERE report = reports.id)
      UNION SELECT report FROM operations WHERE report NOT IN (SELECT id FROM reports)
      """
    ) { try $0.get("id") }
  }

  private static func report(_ row: Row) throws -> DepotReport {
    try DepotReport(
      id: row.get("id"), account: row.get("account"), formID: row.get("form"),
      assignmentID: row.optional("assignment"),
      revision: row.optional("revision"),
      missingPhotoCount: row.get("missing_photos"), received: row.get("received"),
      revised: row.get("revised"), duplicateOf: row.optional("duplicate_of"),
      review: row.get("review"), filledBy: row.optional("filled_by") ?? row.get("account"),
      name: row.optional("name"))
  }
}

extension DepotWriteTransaction {
  func remember(_ report: ReportID, as localID: String, on device: PartyID) throws {
    try writer.run(
      "INSERT OR IGNORE INTO local_ids (device, local_id, report) VALUES (?, ?, ?)", device,
      localID, report)
  }

  /// Records a report's first operation, or its new head.
  func saveReport(
    of operation: ReportOperation, head: (number: Int, revision: Int)?, time: Timestamp,
    changed: Int
  ) throws {
    try writer.run(
      """
      INSERT INTO reports (id, account, form, assignment, head, revision, received, revised, changed, filled_by, name)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8, ?9, ?10)
      ON CONFLICT DO UPDATE SET form = ?3, assignment = ?4, head = ?5, revision = ?6, revised = ?7, changed = ?8, name = ?10
      """, operation.reportID, operation.author.account, operation.formID, operation.assignmentID,
      head?.number,
      head?.revision, time, changed, operation.author.by, operation.name)
  }
}
