import SatchelCore

/// An operation that waits for a person's decision.
public struct OpenProposal: Identifiable, Sendable, JSONRepresentable {
  package let operation: ReportOperation
  /// Why it was not accepted.
  public let code: ErrorCode?
  /// When it reached the depot.
  public let received: Timestamp

  /// The operation's ID.
  public var id: OperationID { operation.id }
  /// The report that it would change.
  public var reportID: ReportID { operation.reportID }
  /// The account that sent it.
  public var account: String { operation.author.account }

  package var json: JSONValue {
    .record([
      "operationId": operation.id, "reportId": operation.reportID, "code": code,
      "kind": operation.kind,
      "account": operation.author.account, "by": operation.author.by, "formId": operation.formID,
      "assignmentId": operation.assignmentID, "received": received,
    ])
  }
}
