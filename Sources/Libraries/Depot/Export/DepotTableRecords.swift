import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

struct DepotTableRecords: TableRecords {
  private static let mostInPage = 100
  private static let mostBytesInPage = 300_000

  let forms: LoadedForms
  let photos: any PhotoStorage
  private let db: DepotReadTransaction
  private let filter: ReportFilter
  private let index: CacheDatabase?
  private let hasCursor: Bool
  private let turns = Turns()

  /// - Parameter index: Has the flags that are kept.
  init(
    _ db: DepotReadTransaction, filter: ReportFilter, hasCursor: Bool, index: CacheDatabase?,
    photos: any PhotoStorage
  ) throws {
    self.db = db
    self.filter = filter
    self.hasCursor = hasCursor
    self.index = index
    self.photos = photos
    forms = db.loadedForms(try db.catalog(), turns)
  }

  var depotName: String? { nil }
  var matcher: ReportMatcher? { nil }
  private var form: String { filter.formID ?? "" }

  func pages(withPlan: Bool) -> Pages {
    var last: DepotReport?
    return {
      var page: [Result<RowSource, any Error>] = []
      var bytes = 0
      try turns.take {
        try db.scanReports(filter, after: last) { report, head in
          let source = Result { try db.rowSource(of: report, head: head, withPlan: withPlan) }
          page.append(source)
          bytes += (try? source.get().head.size) ?? 0
          last = report
          return page.count < Self.mostInPage && bytes < Self.mostBytesInPage
        }
      }
      return page.isEmpty ? nil : withKeptFlags(page)
    }
  }

  func gone() throws -> [GoneReport] {
    guard hasCursor else { return [] }
    return try db.goneReports(
      on: form, since: filter.changedSince, withVoid: filter.review != .void)
  }

  func planColumns() throws -> [String] { try db.planColumns(on: form) }

  func forEachOpenAssignment(of account: String?, _ body: (Assignment) throws -> Void) throws {
    try db.forEachOpenAssignment(on: form, of: account, body)
  }

  /// Without the index they are worked out again, which is only slower.
  private func withKeptFlags(_ page: [Result<RowSource, any Error>]) -> [Result<
    RowSource, any Error
  >] {
    let found = try? index?.read { sql in
      try page.map { result in
        guard case .success(var source) = result else { return result }
        source.keptFlags = try IndexReader(sql: sql).kept(of: source.id)?.flags
        return .success(source)
      }
    }
    return found ?? page
  }
}
