import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Lets a person at the depot change a report, in an operation that the depot signs (C5).
package struct Amendments {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let environment: Environment

  package func amend(_ id: ReportID, edits: [AnswerEdit], by person: String) throws -> Amendment {
    let person = try Name.checked(person, of: "An amendment")
    return try store.write { db in
      let ledger = try Ledger(db, environment)
      guard let account = try db.owner(of: id) else { throw SatchelError.noSuchReport(id) }
      if let original = try db.original(ofDuplicate: id) {
        throw SatchelError(
          .wrongState,
          "The report \(id.short) is only a duplicate of \(original.short). Nothing was changed.",
          hint: "Amend \(original.short), which is the one that counts.")
      }
      let history = try db.history(of: id, account: account)
      let original = try startingPoint(of: id, history, db)
      let sizes = PhotoSizes(db: db, photos: photos, account: account)
      let recorder = try VerdictRecorder(db, ledger, depot: identity, photoSizes: sizes)

      let answers = try answersToEdit(of: original, recorder.catalog)
      let logic = db.logic(of: try recorder.catalog.entry(withHash: answers.form.hash))
      let (finished, warnings) = try finish(answers, of: original, after: edits, logic)
      let author = ReportOperation.Author(
        depotID: identity.id, deviceID: identity.id, account: account, by: person,
        sequence: try db.nextSequence(),
        time: ledger.time, appVersion: environment.appVersion.description)
      var operation = ReportOperation(
        id: environment.newID(), author: author, reportID: id, form: answers.form.reference,
        payload: finished.content.payload, photos: finished.content.photos)
      operation.filledAt = finished.filledAt
      if let head = history.head {
        operation.base = ReportOperation.Base(
          id: head.id, hash: head.hash, revision: head.verdict.revision)
        operation.assignmentID = original.assignmentID
        operation.assignmentHash = original.assignmentHash
      } else {
        try giveAssignment(of: original, toFirstRevision: &operation, db)
      }

      let verdict = try recorder.record(identity.sign(operation))
      guard let revision = verdict.revision else {
        throw SatchelError(
          verdict.code ?? .reportRejected,
          "The amendment would not be accepted. Nothing was changed.",
          remedy: .checkFormIsInUse, faults: verdict.faults)
      }
      try recorder.finish()
      return Amendment(
        operationID: operation.id, revision: revision,
        warnings: answers.warnings + warnings)
    }
  }

  /// The head. A report with only rejected proposals starts from the newest of them.
  private func startingPoint(of id: ReportID, _ history: ReportHistory, _ db: DepotReadTransaction)
    throws -> ReportOperation
  {
    let isUndecided = history.entries.contains { $0.verdict.waitsForDecision(isOpen: $0.isOpen) }
    let newestRejected = isUndecided ? nil : history.entries.last { $0.kind == .write }
    guard let entry = history.head ?? newestRejected else {
      throw SatchelError(
        .wrongState, "The report \(id.short) has no revision to amend.", remedy: .decideFirst)
    }
    return try db.operation(of: entry).operation()
  }

  private func answersToEdit(of original: ReportOperation, _ catalog: FormCatalog)
    throws -> MigratedAnswers
  {
    guard let form = catalog[original.formHash]?.form ?? catalog.newest(original.formID) else {
      throw SatchelError(
        .schemaUnsupported, "The depot has no form \(original.formID).", remedy: .publishForm)
    }
    return catalog.answersToEdit(original.payload, on: form, migrating: true)
  }

  /// What was flagged before holds nothing up, since the office may have no way to learn the answer.
  private func finish(
    _ answers: MigratedAnswers, of original: ReportOperation, after edits: [AnswerEdit],
    _ logic: any FormLogic
  ) throws -> (FinishedContent, [Warning]) {
    let before = ReportContent(
      payload: answers.payload, photos: answers.form.adopting(original.photos))
    var then = FillingContext(of: original)
    then.takeAsFilled(at: original.timeOfFilling)
    let flagged = ReportRules(logic, in: then).flags(in: before)
    var context = environment.context(for: original.reportID, filledAt: original.timeOfFilling)
    context.account = original.author.account
    context.deviceID = original.author.deviceID
    let rules = ReportRules(logic, in: context)
    var finished = try rules.finish(rules.apply(edits, to: before))
    finished.flags += finished.faults.filter(flagged.contains)
    finished.faults.removeAll(where: flagged.contains)
    let remedy = Remedy.advice(
      "Nothing was changed. Correct the fields named above, and amend again.")
    return (finished, try rules.approve(finished, ifFaulty: remedy))
  }

  /// A first revision can answer only an assignment that is still its account's (V9).
  private func giveAssignment(
    of rejected: ReportOperation, toFirstRevision operation: inout ReportOperation,
    _ db: DepotReadTransaction
  ) throws {
    let account = operation.author.account
    guard let id = rejected.assignmentID, let active = try db.activeAssignment(id),
      active == (account, rejected.formID)
    else { return }
    operation.assignmentID = id
    // Nobody has checked the hash in a proposal that was rejected.
    guard let hash = rejected.assignmentHash else { return }
    operation.assignmentHash =
      try db.isVersion(hash, ofAssignment: id, for: account) ? hash : db.assignmentHash(id)
  }
}
