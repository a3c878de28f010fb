import SatchelCore
import SatchelCrypto

/// Says of one report at a time what the office's index says of all. An archive has no such index.
package struct ReportMatcher {
  private let filter: ReportFilter
  private let catalog: FormCatalog
  private var logics: [Digest: any FormLogic] = [:]
  private var folder = TextFolder()

  package init(
    _ filter: ReportFilter, _ catalog: FormCatalog, logic: (PublishedForm) -> any FormLogic
  ) {
    self.filter = filter
    self.catalog = catalog
    guard filter.text != nil || filter.onlyFlagged else { return }
    for entry in catalog.versions(of: filter.formID ?? "") {
      logics[entry.form.hash] = logic(entry)
    }
  }

  /// - Parameter line: The head's.
  package mutating func matches(_ head: TableHead, line: Bytes) -> Bool {
    let report = head.report
    guard filter.account.map(\.folded).isNil(or: report.account.folded),
      filter.assignmentID?.matchKey ?? report.assignmentID?.matchKey
        == report.assignmentID?.matchKey,
      filter.filledBy.map(\.matchKey).isNil(or: report.filledBy.matchKey),
      filter.from.map({ $0 <= report.received.day }) != false,
      filter.until.map({ $0 >= report.received.day }) != false,
      filter.review.map({ $0 == report.review }) ?? (report.review != .void),
      filter.plan.isEmpty || head.assignment?.has(filter.plan) == true
    else { return false }
    guard filter.text != nil || filter.onlyFlagged else { return true }
    let source = IndexEntry.Source(
      report: report, person: "", assignment: head.assignment,
      line: StoredLine(line, hash: Digest(of: line)), uploads: head.photos.map(\.photo))
    let entry = IndexEntry(source, catalog, logics: logics, &folder)
    return (!filter.onlyFlagged || entry.flagCount > 0)
      && filter.text.map { SearchWords.finds($0, in: entry.words) } != false
  }
}
