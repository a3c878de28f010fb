import SatchelCore
import SatchelStorage

struct DepotTableRecords: TableRecords {
  let db: DepotReadTransaction
  let filter: ReportFilter
  let catalog: FormCatalog
  let photos: any PhotoStorage

  var depotName: String? { nil }

  func logic(of form: PublishedForm) -> any FormLogic { db.logic(of: form) }

  func forEachHead(withPlan: Bool, _ body: (() throws -> TableHead?) throws -> Void) throws {
    try db.forEachReport(filter) { report, head in
      try body {
        let operation = try db.operation(number: head ?? 0).operation()
        let photos = try db.files(of: operation).map { ($0, try db.holds($0.sha256, for: $1)) }
        let planned =
          withPlan ? try ifUndamaged { try report.assignmentID.flatMap(db.assignment) } : nil
        return TableHead(operation, of: report, photos: photos, assignment: planned?.assignment)
      }
    }
  }

  func forEachOpenAssignment(of account: String?, _ body: (Assignment) throws -> Void) throws {
    try db.forEachOpenAssignment(on: filter.formID ?? "", of: account, body)
  }
}
