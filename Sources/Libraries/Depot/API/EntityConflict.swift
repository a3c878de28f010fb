import SatchelCore

/// A change to a row of a list that is not in the row, until a person has decided on it.
public struct EntityConflict: Sendable {
  /// The name of the list.
  public let list: String
  /// The name of the row.
  public let entity: String
  /// The report that made the change. Nil if the office did.
  public let report: ReportID?
  /// Who has changed what, in English.
  public let question: String
  let disputeID: String

  init(_ dispute: EntityHistory.Dispute, in detail: Entities.Detail) {
    list = detail.list.name
    entity = detail.name
    report = dispute.event.report?.id
    question = detail.question(on: dispute)
    disputeID = dispute.id
  }
}
