import SatchelCore

/// Ties a report to another assignment than the one that its inspector chose (C7).
struct AssignmentMove {
  /// Nil for none.
  let target: Assignment?
  private let hash: Digest?

  /// Nil if the report stays where it is.
  ///
  /// - Parameter typed: Nil to go by the form's question for the assignment, if its answer has changed.
  init?(of open: OpenReport, to typed: String?, answers: JSONValue, _ db: DepotReadTransaction)
    throws
  {
    let original = open.original
    let answered = open.rules.logic.assignmentQuestion.flatMap { question -> String? in
      let answer = answers.value(at: question)
      return answer == original.payload.value(at: question) ? nil : answer?.string ?? ""
    }
    guard let wanted = (typed ?? answered)?.trimmed else { return nil }
    target = wanted.isEmpty ? nil : try Self.assignment(wanted, for: original, db)
    hash = try target.flatMap { try db.assignmentHash($0.id) }
    if target?.id == original.assignmentID { return nil }
  }

  /// Its question, and all that is looked up from its row of the plan, follow the move.
  func prepare(_ content: inout ReportContent, _ rules: inout ReportRules) {
    rules.context.assignment = target
    guard let question = rules.logic.assignmentQuestion else { return }
    content = ReportContent(
      payload: content.payload.putting(target?.id.json, at: question[...]), photos: content.photos)
  }

  func tie(_ operation: inout ReportOperation) {
    operation.assignmentID = target?.id
    operation.assignmentHash = hash
  }

  private static func assignment(
    _ typed: String, for report: ReportOperation, _ db: DepotReadTransaction
  ) throws -> Assignment {
    let found = try db.existingAssignment(typed)
    let assignment = found.assignment
    let account = report.author.account
    guard !found.isCancelled, assignment.account == account, assignment.formID == report.formID
    else {
      throw SatchelError(
        .assignmentChanged,
        tr(
          "\(assignment.id) is not an assignment of \(account) on the form \(report.formID). Nothing was changed."
        ),
        hint: tr("Give it to that account first, or choose another."))
    }
    return assignment
  }
}
