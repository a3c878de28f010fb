import SatchelCore
import SatchelFormat
import SatchelStorage

/// A person's mark, as the depot keeps it.
struct KeptReview: Sendable {
  /// Its position in the ledger.
  let entry: Int
  let reportID: ReportID
  let line: StoredLine

  func checkedLine() throws -> Bytes {
    try line.checked(as: tr("a review of the report \(reportID)"))
  }
  func review() throws -> Review { try Review(json: JSONValue(parsing: checkedLine())) }
}
