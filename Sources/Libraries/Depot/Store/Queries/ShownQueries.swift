import SatchelCore
import SatchelStorage

/// What `show` last gave of each report.
extension DepotReadTransaction {
  func shownRevision(of report: ReportID) throws -> Int? {
    try reader.first(
      "SELECT shown_revision FROM reports WHERE id = ? AND shown_revision IS NOT NULL", report
    ) {
      try $0.get("shown_revision")
    }
  }
}

extension DepotWriteTransaction {
  func setShownRevision(_ revision: Int, of report: ReportID) throws {
    try writer.run("UPDATE reports SET shown_revision = ? WHERE id = ?", revision, report)
  }
}
