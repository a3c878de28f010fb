/// All that a verdict may depend on. There is no clock among them.
package struct DepotFacts {
  /// The operation that already has this ID.
  package var known: (hash: Digest, verdict: Verdict)?
  package var isRevoked = false
  /// Whether the depot signed it, with a key that it has since replaced.
  package var isOfFormerKey = false
  /// Whether a ledger that a restore has lost accepted it, under the plan as it then was.
  package var wasAccepted = false
  /// The account that the report belongs to, once the depot has heard of it.
  package var owner: String?
  package var formFit = FormFit.unsupported
  /// The assignment that the operation names, unless it is unknown or cancelled.
  package var assignment: (account: String, form: String)?
  /// Whether any `assignmentHash` that it gives is of a version that was made for its account.
  package var isAssignmentHashOwn = true
  /// The form and assignment of the report's head, if it has one.
  package var headSubject: (form: String, assignment: String?)?
  package var history = ReportHistory()
  /// Whether the report only repeats another, which a phone sent to a second device.
  package var isDuplicate = false
  /// Whether the operation's submission is accepted as another report's, with the same bytes.
  package var isSubmissionKnown = false
  /// Whether its instance is, with any bytes.
  package var isInstanceKnown = false

  package init() {}
}
