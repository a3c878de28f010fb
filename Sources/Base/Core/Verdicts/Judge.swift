/// The verdict table, rows V0 to V12 of docs/rules.md. The first row that fits decides.
package func judge(_ submission: Submission, given facts: DepotFacts) -> Verdict {
  switch submission {
  // V0: it cannot be parsed, or passes a limit.
  case .unreadable(let error):
    let code: ErrorCode = error.code == .limitExceeded ? .limitExceeded : .operationMalformed
    return .rejected(code, faults: [FieldFault("", error.message.abridged(to: 300))])
  // V1: nothing shows that it is from whom it says.
  case .untrusted:
    return .rejected(.signatureInvalid)
  case .trusted(let operation, let hash):
    guard let known = facts.known else { return judgeAfresh(operation, given: facts) }
    // V2: a repeat keeps its verdict. V3: other bytes cannot take a known ID.
    return known.hash == hash ? known.verdict : .rejected(.operationIDReused)
  }
}

/// The rejections that a person at the depot cannot overrule (C3).
package func invalidity(of operation: ReportOperation, given facts: DepotFacts) -> Verdict? {
  // V5: only its own account can change a report.
  if let owner = facts.owner, owner != operation.author.account { return .rejected(.notOwner) }
  guard operation.kind == .write else { return nil }
  // V7: its form version is unknown, or retired with no way forward and new to the report.
  guard case .checked(let faults) = facts.formFit else { return .rejected(.schemaUnsupported) }
  // V8: its answers or photos break that version.
  return faults.isEmpty ? nil : .rejected(.reportRejected, faults: faults)
}

private func judgeAfresh(_ operation: ReportOperation, given facts: DepotFacts) -> Verdict {
  // V4: a revoked device's work is kept, and waits for a person.
  guard !facts.isRevoked else { return .rejected(.accessRevoked) }
  // K5: it may be a thief's, or honest work since a backup.
  guard !facts.isOfFormerKey else { return .conflict(.keysReplaced) }
  if let rejection = invalidity(of: operation, given: facts) {
    // P5: a finalized form cannot be corrected on its phone, so sending it back would strand it.
    return operation.submission == nil || rejection.code == .notOwner
      ? rejection : .conflict(.submissionHeld)
  }
  // V6: giving up a proposal is always allowed, and makes no revision.
  guard operation.kind == .write else { return .accepted(revision: nil) }
  // P4: a second copy of a submission is confirmed to its sender, and answers no assignment.
  let isCopy = facts.isSubmissionKnown && (facts.history.head == nil || facts.isDuplicate)
  // V9: the plan has changed under it.
  guard isCopy || facts.wasAccepted || keepsToItsAssignment(operation, given: facts) else {
    return .conflict(.assignmentChanged)
  }
  // V10: what it builds on has not arrived.
  let base = facts.history.effectiveBase(from: operation.base, of: operation.author.deviceID)
  guard base != .missing else { return .conflict(.baseUnknown) }
  // V11: its author had not seen the head, or has since given it up.
  guard followsHead(operation, base: base, in: facts.history),
    !facts.history.hasConcede(of: operation)
  else { return .conflict(.reportConflict) }
  // P5: it may double another report, or would be hidden in a duplicate.
  guard isCopy || !needsPerson(operation, given: facts) else { return .conflict(.submissionHeld) }
  // V12: nothing speaks against it.
  return .accepted(revision: facts.history.nextRevision)
}

private func needsPerson(_ operation: ReportOperation, given facts: DepotFacts) -> Bool {
  facts.isDuplicate || operation.submission?.problems.isEmpty == false
    || (facts.isInstanceKnown && facts.history.head == nil)
}

private func followsHead(
  _ operation: ReportOperation, base: ReportHistory.EffectiveBase, in history: ReportHistory
) -> Bool {
  guard let head = history.head else { return base == .none }
  return base == .operation(head.id) || operation.resolves.contains(head.id)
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
