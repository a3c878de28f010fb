import SatchelCore
import SatchelFormat
import SatchelStorage

extension DepotReadTransaction {
  /// Oldest first.
  func reviews(of report: ReportID) throws -> [KeptReview] {
    try reader.all(
      "SELECT entry, report, line FROM reviews WHERE report = ? ORDER BY entry", report,
      as: kept(review:))
  }

  func review(at entry: Int) throws -> KeptReview? {
    try reader.first(
      "SELECT entry, report, line FROM reviews WHERE entry = ?", entry, as: kept(review:))
  }

  func forEachReview(_ body: (KeptReview) throws -> Void) throws {
    try reader.forEach("SELECT entry, report, line FROM reviews") { try body(kept(review: $0)) }
  }

  /// Reports whose state is not that of their last mark on their head.
  func reportsOutOfStepWithReviews() throws -> [ReportID] {
    try reader.all(
      """
      SELECT id FROM reports WHERE (review IS NOT NULL OR id IN (SELECT report FROM reviews)) AND review IS NOT (
        SELECT iif(json_valid(text), iif(text ->> 'revision' = revision, text ->> 'state', NULL), review)
        FROM (SELECT CAST(line AS TEXT) AS text FROM reviews WHERE report = reports.id ORDER BY entry DESC LIMIT 1))
      """
    ) { try $0.get("id") }
  }

  private func kept(review row: Row) throws -> KeptReview {
    let entry: Int = try row.get("entry")
    var hash: Digest?
    if case .review(_, _, _, let reviewHash) = try ledgerEntry(at: entry) { hash = reviewHash }
    return try KeptReview(
      entry: entry, reportID: row.get("report"), line: StoredLine(row.get("line"), hash: hash))
  }
}

extension DepotWriteTransaction {
  func insert(review line: Bytes, of report: ReportID, entry: Int) throws {
    try writer.run(
      "INSERT INTO reviews (entry, report, line) VALUES (?, ?, ?)", entry, report, line)
  }

  /// Keeps the counts of its account and its assignment in step, since a void report is in neither.
  ///
  /// - Parameter state: Nil for a new head.
  func setReview(of report: DepotReport, to state: ReviewState?, entry: Int) throws {
    let isNews = [report.review, state].contains { $0 == .returned || $0 == .void }
    try writer.run(
      """
      UPDATE reports SET review = ?1, review_entry = iif(?1 IS NULL, NULL, ?2), changed = ?2,
        review_changed = iif(?3, ?2, review_changed)
      WHERE id = ?4
      """, state, entry, isNews, report.id)
    let change = (report.review == .void ? 1 : 0) - (state == .void ? 1 : 0)
    guard change != 0 else { return }
    try addReports(change, toAccount: report.account)
    if let id = report.assignmentID { try addReports(change, toAssignment: id, changed: entry) }
  }
}
