/// An operation as it reached the depot, by whatever route.
package enum Submission: Sendable {
  case unreadable(SatchelError)
  /// Not signed by the party that it names, or made for another account or depot.
  case untrusted
  case trusted(ReportOperation, hash: Digest)
}

/// All that a verdict may depend on. There is no clock among them.
package struct DepotFacts: Sendable {
  /// The operation that already has this ID.
  package var known: (hash: Digest, verdict: Verdict)?
  package var isRevoked = false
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

  package init() {}
}

/// The verdict table. The first row that fits decides.
package func judge(_ submission: Submission, given facts: DepotFacts) -> Verdict {
  switch submission {
  case .unreadable(let error):  // V0
    let code: ErrorCode = error.code == .limitExceeded ? .limitExceeded : .operationMalformed
    return .rejected(code, faults: [FieldFault("", error.message.abridged(to: 300))])
  case .untrusted:  // V1
    return .rejected(.signatureInvalid)
  case .trusted(let operation, let hash):
    guard let known = facts.known else { return judgeAfresh(operation, given: facts) }
    return known.hash == hash ? known.verdict : .rejected(.operationIDReused)  // V2, V3
  }
}

/// The rows that a person at the depot cannot overrule (C3): V5, V7 and V8.
package func invalidity(of operation: ReportOperation, given facts: DepotFacts) -> Verdict? {
  if let owner = facts.owner, owner != operation.author.account { return .rejected(.notOwner) }
  guard operation.kind == .write else { return nil }
  guard case .checked(let faults) = facts.formFit else { return .rejected(.schemaUnsupported) }
  return faults.isEmpty ? nil : .rejected(.reportRejected, faults: faults)
}

private func judgeAfresh(_ operation: ReportOperation, given facts: DepotFacts) -> Verdict {
  guard !facts.isRevoked else { return .rejected(.accessRevoked) }  // V4
  if let rejection = invalidity(of: operation, given: facts) { return rejection }
  guard operation.kind == .write else { return .accepted(revision: nil) }  // V6
  guard keepsToItsAssignment(operation, given: facts) else {
    return .conflict(.assignmentChanged)  // V9
  }

  let head = facts.history.head
  let base = facts.history.effectiveBase(from: operation.base, of: operation.author.deviceID)
  guard base != .missing else { return .conflict(.baseUnknown) }  // V10
  let followsHead =
    head.map { base == .operation($0.id) || operation.resolves.contains($0.id) } ?? (base == .none)
  guard followsHead, !facts.history.hasConcede(of: operation) else {
    return .conflict(.reportConflict)
  }  // V11
  return .accepted(revision: facts.history.nextRevision)  // V12
}

/// A first revision must answer an assignment that stands, if it answers any. A later one must stay
/// on the report's form and assignment, whatever has become of that.
private func keepsToItsAssignment(_ operation: ReportOperation, given facts: DepotFacts) -> Bool {
  guard facts.isAssignmentHashOwn else { return false }
  if let subject = facts.headSubject {
    return subject.form == operation.formID && subject.assignment == operation.assignmentID
  }
  guard operation.assignmentID != nil else { return true }
  return facts.assignment?.account == operation.author.account
    && facts.assignment?.form == operation.formID
}
