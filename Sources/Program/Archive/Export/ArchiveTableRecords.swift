import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelStorage

/// One depot's reports on a form, as the archive has them.
struct ArchiveTableRecords: TableRecords {
  let db: ArchiveReadTransaction
  let depot: TrustedDepot
  let history: History
  let forms: LoadedForms
  let photos: any PhotoStorage
  let filter: ReportFilter
  let cursor: ArchiveCursor?

  var depotName: String? { depot.name }
  var matcher: ReportMatcher? { ReportMatcher(filter) }
  private var form: String { filter.formID ?? "" }
  /// Reports that have not changed since this step of the history are left out.
  private var step: Int { cursor?.step(in: history) ?? -1 }

  func pages(withPlan: Bool) throws -> Pages {
    let rows =
      withPlan || ReportMatcher(filter).needsPlan ? try db.plan(of: history).map(\.assignment) : []
    let plan = Dictionary(uniqueKeysWithValues: rows.map { ($0.id, $0) })
    let further = try FurtherFiles(in: history, db)
    var last: ReportID?
    return {
      try db.rowSources(of: history, changedAfter: step, after: &last) { own, _ in own == form }?
        .map { given in
          var source = given
          source.furtherFiles = further.files
          source.assignment = { plan[$0] }
          return .success(source)
        }
    }
  }

  func gone() throws -> [GoneReport] {
    guard let cursor else { return [] }
    var gone = try db.goneReports(on: form, of: history, after: step)
    if filter.review == .void { gone.removeAll { $0.cause == .void } }
    // A person has since accepted a history that drops reports.
    for former in try db.histories(of: depot)
    where former.number != history.number && cursor.step(in: former) >= 0 {
      gone += try db.reports(on: form, of: former, lackedBy: history).map { ($0, .void) }
    }
    return gone.map { GoneReport($0.id, $0.cause, at: depot.name) }
  }

  func planColumns() throws -> [String] {
    let answered = try db.answeredAssignments(of: history, on: form)
    let rows = try db.plan(of: history).map(\.assignment).filter {
      $0.formID == form || answered.contains($0.id)
    }
    var seen = Set<String>()
    return rows.flatMap { $0.details.keys.filter { seen.insert($0).inserted } }
  }

  func forEachOpenAssignment(of account: String?, _ body: (Assignment) throws -> Void) throws {
    let answered = try db.answeredAssignments(of: history, on: nil)
    for (assignment, isCancelled) in try db.plan(of: history)
    where !isCancelled && assignment.formID == filter.formID && !answered.contains(assignment.id)
      && account.map(\.folded).isNil(or: assignment.account.folded)
    {
      try body(assignment)
    }
  }
}
