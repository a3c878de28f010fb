import SatchelCore
import SatchelStorage

/// A report, as the depot lists it.
public struct DepotReport: Identifiable, Sendable, JSONRepresentable {
  /// The report's ID.
  public let id: ReportID
  /// The account that it belongs to.
  public let account: String
  /// The ID of its form.
  public let formId: String
  /// The assignment that it answers, if any.
  public let assignmentId: String?
  /// Its head's number, or nil while it has only proposals.
  public let revision: Int?
  /// How many photos of any of its versions have not arrived.
  public let photosMissing: Int

  /// When its first operation reached the depot.
  public let received: Timestamp
  /// When its head did.
  public let revised: Timestamp

  package var json: JSONValue {
    .record([
      "reportId": id, "account": account, "formId": formId, "assignmentId": assignmentId,
      "revision": revision,
      "photosMissing": photosMissing, "received": received, "revised": revised,
    ])
  }
}

/// Which reports are meant. What is nil narrows nothing.
public struct ReportFilter: Sendable {
  /// Only this account's.
  public var account: String?
  /// Only those on the form with this ID.
  public var form: String?
  /// Only those on the assignment with this ID.
  public var assignment: String?

  /// Only those that reached the depot on this day (UTC) or later.
  public var from: CalendarDay?
  /// Only those that reached the depot on this day (UTC) or earlier.
  public var until: CalendarDay?
  /// Whether reports that have only proposals are meant too.
  public var includesUnaccepted = false
  package var onlyMissingPhotos = false
  /// Words in the head's answers, or the report's assignment or short ID.
  package var text: String?
  /// Only this many, newest first, from before a report.
  package var newest: (count: Int, before: ReportID?)?
  var id: ReportID?
  /// A position in the ledger.
  var changedSince = 0

  /// Makes a filter. Names are matched whatever their letter case, and one that is unknown is an error.
  public init(account: String? = nil, form: String? = nil) {
    (self.account, self.form) = (account, form)
  }
}

extension DepotStore {
  private static let reportColumns = """
    reports.id, reports.account, form, assignment, reports.revision,
    (SELECT count(*) FROM report_photos p WHERE p.report = reports.id AND p.account = reports.account AND missing = 1),
    reports.received, revised
    """

  func owner(of report: ReportID) throws -> String? {
    try database.first("SELECT account FROM reports WHERE id = ?", report) { try $0.get(0) }
  }

  func report(_ id: ReportID) throws -> DepotReport? {
    try database.first(
      "SELECT \(Self.reportColumns) FROM reports WHERE id = ?", id, as: Self.report)
  }

  func reportId(matching typed: String) throws -> ReportID {
    try database.resolve(typed, in: "reports", noun: "report", listedBy: "depot reports --all")
  }

  /// Oldest first. `head` reads the head's line, and is valid only during the call.
  func forEachReport(
    _ filter: ReportFilter, _ body: (DepotReport, _ head: () throws -> Bytes?) throws -> Void
  ) throws {
    let missing =
      filter.onlyMissingPhotos
      ? "AND id IN (SELECT report FROM report_photos INDEXED BY missing_photos WHERE missing = 1)"
      : ""
    try database.forEach(
      """
      SELECT \(Self.reportColumns), head FROM reports
      WHERE (?1 IS NULL OR account = ?1) AND (?2 IS NULL OR form = ?2) AND (?3 IS NULL OR assignment = ?3)
        AND (?4 IS NULL OR received >= ?4) AND (?5 IS NULL OR received < ?5) AND (?6 OR head IS NOT NULL)
        AND changed >= ?7 AND \(filter.id == nil ? "?8 IS NULL" : "id = ?8") \(missing)
        AND (?9 IS NULL OR instr(lower(assignment), lower(?9)) OR hex(substr(id, 13)) = upper(substr(?9, -8))
          OR (SELECT instr(lower(json_extract(CAST(line AS TEXT), '$.payload')), lower(?9)) FROM operations
            WHERE number = head AND instr(lower(CAST(line AS TEXT)), lower(?9))))
        AND \(filter.newest?.before == nil ? "?10 IS NULL" : "id < ?10") ORDER BY id \(filter.newest == nil ? "" : "DESC") LIMIT ?11
      """, filter.account, filter.form, filter.assignment,
      filter.from.map(Timestamp.init(startOf:)),
      filter.until.map { Timestamp(startOf: $0).adding(days: 1) }, filter.includesUnaccepted,
      filter.changedSince, filter.id, filter.text, filter.newest?.before, filter.newest?.count ?? -1
    ) { row in
      try body(Self.report(row)) {
        try database.first("SELECT line FROM operations WHERE number = ?", row.optional(8) as Int?)
        { try $0.get(0) }
      }
    }
  }

  /// Records a report's first operation, or its new head.
  func saveReport(
    of operation: ReportOperation, head: (number: Int, revision: Int)?, time: Timestamp,
    changed: Int
  ) throws {
    try database.run(
      """
      INSERT INTO reports VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8)
      ON CONFLICT DO UPDATE SET form = ?3, assignment = ?4, head = ?5, revision = ?6, revised = ?7, changed = ?8
      """, operation.reportId, operation.author.account, operation.formId, operation.assignmentId,
      head?.number,
      head?.revision, time, changed)
  }

  /// Reports whose head is not their newest revision, or whose revisions do not count up from 1.
  func reportsOutOfStep() throws -> [ReportID] {
    try database.all(
      """
      SELECT id FROM reports WHERE head IS NOT
          (SELECT number FROM operations WHERE report = reports.id AND revision = reports.revision)
        OR (coalesce(revision, 0), coalesce(revision, 0)) !=
          (SELECT count(revision), coalesce(max(revision), 0) FROM operations WHERE report = reports.id)
      UNION SELECT report FROM operations WHERE report NOT IN (SELECT id FROM reports)
      """
    ) { try $0.get(0) }
  }

  private static func report(_ row: Row) throws -> DepotReport {
    try DepotReport(
      id: row.get(0), account: row.get(1), formId: row.get(2), assignmentId: row.optional(3),
      revision: row.optional(4),
      photosMissing: row.get(5), received: row.get(6), revised: row.get(7))
  }
}
