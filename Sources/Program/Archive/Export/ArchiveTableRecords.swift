import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelStorage

/// One depot's reports on a form, as the archive has them.
struct ArchiveTableRecords: TableRecords {
  let db: ArchiveReadTransaction
  let depotName: String?
  let history: History
  let catalog: FormCatalog
  let photos: any PhotoStorage
  let filter: ReportFilter
  /// Reports that have not changed since this step of the history are left out.
  let step: Int

  func logic(of form: PublishedForm) -> any FormLogic {
    db.forms.logic(of: form) { hash in
      let bytes = try photos.open(hash).allBytes()
      guard Digest(of: bytes) == hash else {
        throw SatchelError.storeDamaged("a form's file does not match its hash.")
      }
      return bytes
    }
  }

  func forEachHead(withPlan: Bool, _ body: (() throws -> TableHead?) throws -> Void) throws {
    let needsPlan = withPlan || !filter.plan.isEmpty || filter.text != nil
    let plan = Dictionary(
      uniqueKeysWithValues: (needsPlan ? try db.plan(of: history) : []).map {
        ($0.assignment.id, $0.assignment)
      })
    let uploads = try db.uploads(in: history)
    let duplicates = try DuplicateFiles(in: history, db)
    var matcher = ReportMatcher(filter, catalog, logic: logic)
    var last: ReportID?
    while case let page = try db.heads(
      of: history, on: filter.formID ?? "", changedAfter: step, after: last),
      !page.isEmpty
    {
      last = page.last?.id
      let heads = page.filter { $0.line != nil }.map { kept in (kept, Self.operation(of: kept)) }
      var further: [ReportID: [Photo]] = [:]
      for case (let kept, let operation?) in heads {
        further[kept.id] = try duplicates.files(beside: operation)
      }
      func allPhotos(of operation: ReportOperation) -> [Photo] {
        let later = (uploads[operation.reportID] ?? []) + (further[operation.reportID] ?? [])
        return later.reduce(operation.photos.withoutSubmission) { $0.adding(uploads: [$1]) }
      }
      let named = heads.compactMap(\.1).flatMap(allPhotos).map(\.sha256)
      let held = Set(try db.files(named, in: history).filter { $0.state == .held }.map(\.hash))
      for (kept, operation) in heads {
        try body {
          guard let operation else {
            throw SatchelError.storeDamaged(
              "the report \(kept.id) of \(depotName ?? "") does not match its hash.")
          }
          let report = DepotReport(
            head: operation, account: kept.account ?? operation.author.account,
            revision: kept.revision,
            received: kept.received, revised: kept.revised, review: kept.review,
            filledBy: kept.revision == 1
              ? operation.author.by : try firstAuthor(of: kept) ?? operation.author.by)
          let head = TableHead(
            operation, of: report,
            photos: allPhotos(of: operation).map { ($0, held.contains($0.sha256)) },
            assignment: operation.assignmentID.flatMap { plan[$0] })
          return matcher.matches(head, line: kept.line ?? []) ? head : nil
        }
      }
    }
  }

  func forEachOpenAssignment(of account: String?, _ body: (Assignment) throws -> Void) throws {
    let answered = try db.answeredAssignments(of: history)
    for (assignment, isCancelled) in try db.plan(of: history)
    where !isCancelled && assignment.formID == filter.formID && !answered.contains(assignment.id)
      && account.map(\.folded).isNil(or: assignment.account.folded)
    {
      try body(assignment)
    }
  }

  private func firstAuthor(of kept: KeptHead) throws -> String? {
    try db.operations(of: kept.id, in: history).first { $0.base == nil }?.author.by
  }

  private static func operation(of kept: KeptHead) -> ReportOperation? {
    kept.line.flatMap { Digest(of: $0) == kept.hash ? try? ReportOperation(line: $0) : nil }
  }
}
