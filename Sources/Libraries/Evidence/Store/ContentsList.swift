import SatchelCore
import SatchelStorage

/// The lines of a package's table of contents, to be read back in the order of the ledger.
final class ContentsList {
  struct Line: Sendable {
    let report: ReportID
    let title: String
    let account: String
    let received: Timestamp
    let state: String
  }

  private let sql: SQLWriter

  init() throws {
    sql = try ScratchDatabase.open(
      schema: """
        CREATE TABLE lines (
          position INTEGER PRIMARY KEY, report BLOB NOT NULL, title TEXT NOT NULL,
          account TEXT NOT NULL, received INTEGER NOT NULL, state TEXT NOT NULL);
        """)
  }

  /// - Parameter position: Of its report's first entry.
  func add(_ line: Line, at position: Int) throws {
    try sql.run(
      "INSERT INTO lines (position, report, title, account, received, state) VALUES (?, ?, ?, ?, ?, ?)",
      position, line.report, line.title, line.account, line.received, line.state)
  }

  func forEachPage(of size: Int, _ body: ([Line]) throws -> Void) throws {
    var page: [Line] = []
    try sql.forEach("SELECT report, title, account, received, state FROM lines ORDER BY position") {
      page.append(
        try Line(
          report: $0.get("report"), title: $0.get("title"), account: $0.get("account"),
          received: $0.get("received"), state: $0.get("state")))
      guard page.count == size else { return }
      try body(page)
      page = []
    }
    if !page.isEmpty { try body(page) }
  }
}
