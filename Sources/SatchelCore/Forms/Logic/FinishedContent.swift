/// A draft as it would be signed.
package struct FinishedContent: Sendable {
  package let content: ReportContent
  /// What must be put right first.
  package var faults: [FieldFault]
  /// What does not hold it up, but will be flagged at the depot.
  package var flags: [FieldFault] = []
  /// The fields whose answers or photos are not in `content`, since they no longer apply.
  package var leftOut: [String] = []
  /// The time that its rules took for now. Nil for a form that has none.
  package var filledAt: LocalTime?

  package init(content: ReportContent, faults: [FieldFault]) {
    self.content = content
    self.faults = faults
  }

  /// Fails, naming every faulty field, unless it can be signed (D2).
  package func refuseIfFaulty(on form: Form, remedy: Remedy) throws {
    guard !faults.isEmpty else { return }
    throw SatchelError(
      .reportRejected, "The answers do not fit the form \(form.name).", remedy: remedy,
      faults: faults)
  }

  package var warnings: [Warning] {
    let names = leftOut.joined(separator: ", ").abridged(to: 1000)
    let omission = Warning(
      .answersLeftBehind, "These questions do not apply, so their answers are left out: \(names).")
    return (leftOut.isEmpty ? [] : [omission])
      + flags.map { Warning(.reportFlagged, "The report is flagged. \($0)") }
  }
}
