import SatchelCore
import SatchelPlatform

/// Looks over the rows of a plan before they are saved (A4).
struct PlanReview {
  /// A year further off than this is more likely a slip, or of another calendar.
  private static let usualYears = 5

  let catalog: FormCatalog
  let ids: AssignmentIDs
  let db: DepotReadTransaction
  let environment: Environment

  func refuseIfFaulty(_ rows: Rows<Assignment>) throws {
    var rows = rows
    var firstRows: [Bytes: Int] = [:]
    var newRows: [String: Int] = [:]
    for (row, assignment) in rows.items {
      rows.check(row: row, column: "id") {
        _ = try Name.checked(assignment.id, of: tr("An assignment"))
        try Limit.assignmentBytes.check(assignment.json.line.count)
        let first =
          ids[assignment.id].map { firstRows.updateValue(row, forKey: Bytes($0)) }
          ?? newRows.updateValue(row, forKey: AssignmentIDs.key(of: assignment.id))
        if let first {
          throw SatchelError.invalid(tr("\(assignment.id.visible) is also in row \(first)."))
        }
      }
      for (column, value) in assignment.details.members where value.string == nil {
        rows.fault(row: row, column: column, tr("It must be text."))
      }
      rows.check(row: row, column: "account") {
        _ = try Name.checked(assignment.account, of: tr("An account"))
      }
      rows.check(row: row, column: "form") {
        guard !assignment.formID.isEmpty else { throw SatchelError.invalid(tr("It is empty.")) }
        _ = try catalog.id(matching: assignment.formID)
      }
    }
    try rows.refuseIfFaulty()
  }

  /// The cells that are saved as they are, and will not do what their author meant.
  func doubts(about assignment: Assignment, inRow row: Int) throws -> [Warning] {
    var doubts: [FieldFault] = []
    let now = environment.now()
    if let due = assignment.due, abs(due.year - now.day.year) > Self.usualYears {
      doubts.append(
        FieldFault(
          "due", tr("\(due) is far from today. Is its year mistyped, or of another calendar?"))
      )
    }
    if !assignment.details.members.isEmpty, let form = catalog.newest(assignment.formID) {
      var context = FillingContext(report: "", now: LocalTime(now, offsetMinutes: 0))
      context.account = assignment.account
      context.assignment = assignment
      doubts += try db.logic(of: catalog.entry(withHash: form.hash)).misfits(
        among: assignment.details, in: context)
    }
    return doubts.map { Warning(.inputDoubtful, tr("row \(row), column \($0)")) }
  }
}
