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

  /// The rows, with each number that could be read in two ways spelt as its column settles it.
  func checked(_ rows: Rows<Assignment>) throws -> [(row: Int, value: Assignment)] {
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
    let items = rows.items
    let settled = items.map {
      ($0.row, settlingNumbers(of: $0.value, inRow: $0.row, faults: &rows))
    }
    try rows.refuseIfFaulty()
    return settled
  }

  /// Only a cell that a question takes as a number is touched, since `1.200` can also be a code.
  private func settlingNumbers(of given: Assignment, inRow row: Int, faults: inout Rows<Assignment>)
    -> Assignment
  {
    guard !given.twofoldNumbers.isEmpty, let id = try? catalog.id(matching: given.formID),
      let entry = catalog.newest(id).flatMap({ catalog[$0.hash] })
    else { return given }
    var assignment = given
    let logic = db.logic(of: entry)
    for (column, settled) in given.twofoldNumbers.sorted(on: \.key)
    where logic.takesNumber(from: column) {
      guard let settled else {
        let text = given.details[column]?.string ?? ""
        faults.faultTwofoldNumber(text, row: row, column: column)
        continue
      }
      assignment.details[column] = .string(settled)
    }
    return assignment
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
    if let name = assignment.entity, case let lists = try db.entityLists(), !lists.isEmpty,
      try !lists.contains(where: { try db.entity(EntityID(list: $0.name, name: name))?.row != nil })
    {
      doubts.append(
        FieldFault(
          EntityList.planColumn, tr("No list has a row with the name \(name.abridged(to: 100)).")))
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
