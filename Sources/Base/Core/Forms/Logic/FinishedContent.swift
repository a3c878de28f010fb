/// A draft as it would be signed.
package struct FinishedContent: Sendable {
  package let content: ReportContent
  /// What must be put right first.
  package var faults: [FieldFault]
  /// What does not hold it up, but will be flagged at the depot.
  package var flags: [FieldFault] = []
  /// The fields whose answers or photos are not in `content`, since they no longer apply.
  package var leftOut: [String] = []
  /// The calculated fields that stay as they were, though what they are worked out from has changed.
  package var stale: [String] = []
  /// The time that its rules took for now. Nil for a form that has none.
  package var filledAt: LocalTime?
  /// What it does to entity lists. Whoever signs it gives each change its link.
  package var entities: [EntityChange] = []

  package init(content: ReportContent, faults: [FieldFault]) {
    self.content = content
    self.faults = faults
  }
}
