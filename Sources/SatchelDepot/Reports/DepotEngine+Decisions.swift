import SatchelCore
import SatchelPlatform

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

/// A revision that the depot has signed.
public struct Amendment: Sendable {
  /// The operation's ID.
  public let operationID: OperationID
  /// The revision's number.
  public let revision: Int
  /// Any answers that were not carried over to the form's newest version.
  public let warnings: [Warning]
}

extension DepotEngine {
  package func operationID(matching typed: String) throws -> OperationID {
    do { return try store.operationID(matching: typed) } catch let error as SatchelError
      where error.code == .notFound && (try? reportID(matching: typed)) != nil
    {
      throw SatchelError(
        .notFound, "\(typed) is a report, not an operation.",
        hint: "`satchel depot review` lists its operations.")
    }
  }

  /// The warnings name any that are damaged.
  package func openProposals() throws -> (list: [OpenProposal], warnings: [Warning]) {
    var warnings: [Warning] = []
    let list = try store.operationsAwaitingDecision().compactMap { kept in
      try warnings.skippingDamage(kept.operation).map {
        OpenProposal(operation: $0, code: kept.verdict.code, received: kept.received)
      }
    }
    return (list, warnings)
  }

  /// The assignment that an operation answers, if another account has it now.
  package func reassignedJob(of id: OperationID) throws -> Assignment? {
    guard let operation = try store.operation(id)?.operation(),
      let job = try operation.assignmentID.flatMap(store.assignment),
      !job.isCancelled, job.assignment.account != operation.author.account
    else { return nil }
    return job.assignment
  }

  /// Accepts or dismisses an open proposal (C3).
  ///
  /// - Parameter shownHead: The revision that the person saw, or 0 for none. By default it is the
  ///   one that `show` last gave, or else the one that the proposal was judged against.
  package func decide(
    _ id: OperationID, _ outcome: Decision.Outcome, by person: String, reason: String,
    shownHead: Int? = nil
  ) throws -> Verdict {
    let person = try Self.checkedName(person, of: "A decision")
    guard (1...10_000).contains(reason.trimmed.unicodeScalars.count) else {
      throw SatchelError.invalid(
        "A decision needs a reason, of up to 10,000 characters.",
        hint: "Give it with --reason TEXT. It goes into the report's history.")
    }
    return try store.change { ledger in
      guard let kept = try store.operation(id), kept.isOpen, kept.verdict.canBeDecided else {
        throw SatchelError(
          .wrongState,
          "The operation \(id.short) does not wait for a decision. Nothing was changed.",
          hint: "`satchel depot review` lists those that do.")
      }
      let operation = try kept.operation()
      let revision = try store.report(operation.reportID)?.revision ?? 0
      guard
        outcome == .dismissed || operation.kind == .concede
          || revision == shownHead ?? kept.shownHead
      else {
        throw SatchelError(
          .reportConflict,
          "The report has changed since it was shown: its head is revision \(revision). Nothing was changed.",
          hint: "Look again with `satchel depot show \(operation.reportID.short)`, then decide.")
      }
      let hearing = try Hearing(self, account: operation.author.account, ledger)
      let verdict = try hearing.decide(
        kept, Decision(outcome: outcome, by: person, reason: reason.trimmed, time: ledger.time))
      try hearing.finish()
      return verdict
    }
  }

  /// Changes a report's head, in an operation that the depot signs (C5). A report
  /// with only rejected proposals gets its first revision from the newest of them.
  package func amend(_ id: ReportID, edits: [AnswerEdit], by person: String) throws -> Amendment {
    let person = try Self.checkedName(person, of: "An amendment")
    return try store.change { ledger in
      let account = try store.owner(of: id) ?? ""
      let history = try store.history(of: id, account: account)
      let isUndecided = history.entries.contains { $0.isOpen && $0.verdict.canBeDecided }
      guard
        let entry = history.head
          ?? history.entries.last(where: { $0.kind == .write && !isUndecided }),
        let head = try store.operation(entry.id)?.operation()
      else {
        throw SatchelError(
          .wrongState, "The report \(id.short) has no revision to amend.",
          hint: "Accept or dismiss its proposals first: `satchel depot review`.")
      }
      let hearing = try Hearing(self, account: account, ledger)
      let catalog = hearing.examiner.catalog
      guard let form = catalog[head.formHash]?.form ?? catalog.newest(head.formID) else {
        throw SatchelError(
          .schemaUnsupported, "The depot has no form \(head.formID).",
          hint: "Add it with `satchel depot form add FILE`.")
      }
      var answers = catalog.migrate(head.payload, from: form)
      if catalog[answers.form.hash]?.isRetired == true, let newest = catalog.newest(head.formID) {
        answers = catalog.move(head.payload, from: answers.form, to: newest)
      }
      let payload = try edits.reduce(answers.payload) { try $1.apply(to: $0, of: answers.form) }
      let photos = answers.form.adopting(head.photos)
      try answers.form.validate(
        payload, photos: photos,
        hint: "Nothing was changed. Correct the fields named above, and amend again.")
      let author = ReportOperation.Author(
        depotID: self.id, deviceID: self.id, account: account, by: person,
        sequence: try store.nextSequence(), time: ledger.time,
        appVersion: environment.appVersion.description)
      var operation = ReportOperation(
        id: environment.newID(), author: author, reportID: id, form: answers.form.reference,
        payload: payload,
        photos: photos)
      operation.base = history.head.map {
        ReportOperation.Base(id: $0.id, hash: $0.hash, revision: $0.verdict.revision)
      }
      // A first revision can answer only an assignment that still stands (V9).
      if try history.head != nil
        || head.assignmentID.flatMap(store.standingAssignment).map({ $0 == (account, head.formID) })
          == true
      {
        operation.assignmentID = head.assignmentID
        operation.assignmentHash = head.assignmentHash
      }
      // Nobody has checked the hash in a proposal that was rejected.
      if history.head == nil, let hash = operation.assignmentHash,
        let assignment = operation.assignmentID,
        try !store.isVersion(hash, ofAssignment: assignment, for: account)
      {
        operation.assignmentHash = try store.assignmentHash(assignment)
      }
      let verdict = try hearing.hear(hearing.examiner.examine(sign(operation)), from: nil).verdict
      guard let revision = verdict.revision else {
        throw SatchelError(
          verdict.code ?? .reportRejected,
          "The amendment would not be accepted. Nothing was changed.",
          hint: "Check with `satchel depot form list` that its form has a version in use.",
          faults: verdict.faults)
      }
      try hearing.finish()
      return Amendment(operationID: operation.id, revision: revision, warnings: answers.warnings)
    }
  }
}
