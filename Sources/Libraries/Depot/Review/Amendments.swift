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

  /// A report as a person begins to edit it.
  package struct Open: Sendable {
    package let content: ReportContent
    package let rules: ReportRules
    /// Zero if it has none.
    package let revision: Int
    fileprivate let original: ReportOperation
    fileprivate let head: (id: OperationID, hash: Digest)?
    fileprivate let warnings: [Warning]
  }

  package enum Change {
    case edits([AnswerEdit])
    /// A version on which the form's triggers have already run.
    case whole(ReportContent)
  }

  package func open(_ id: ReportID) throws -> Open { try store.read { try open(id, $0) } }

  /// - Parameter shownHead: The revision that the person saw, if that is known.
  package func amend(
    _ id: ReportID, _ change: Change, by person: String, reason: String? = nil,
    shownHead: Int? = nil
  ) throws -> Amendment {
    try store.write { db in
      let open = try open(id, db)
      guard shownHead.isNil(or: open.revision) else {
        throw SatchelError.changedSinceShown(id, head: open.revision)
      }
      return try amend(open, change, by: person, reason: reason, db)
    }
  }

  func open(_ id: ReportID, _ db: DepotReadTransaction) throws -> Open {
    guard let account = try db.owner(of: id) else { throw SatchelError.noSuchReport(id) }
    if let original = try db.original(ofDuplicate: id) {
      throw SatchelError.onlyADuplicate(id, of: original)
    }
    let history = try db.history(of: id, account: account)
    let original = try startingPoint(of: id, history, db)
    let catalog = try db.catalog()
    let answers = try answersToEdit(of: original, catalog)
    var context = environment.context(for: id, filledAt: original.timeOfFilling)
    context.account = original.author.account
    context.deviceID = original.author.deviceID
    return Open(
      content: ReportContent(
        payload: answers.payload, photos: answers.form.adopting(original.photos)),
      rules: ReportRules(db.logic(of: try catalog.entry(withHash: answers.form.hash)), in: context),
      revision: history.nextRevision - 1, original: original,
      head: history.head.map { ($0.id, $0.hash) }, warnings: answers.warnings)
  }

  func amend(
    _ open: Open, _ change: Change, by person: String, reason: String?, _ db: DepotWriteTransaction
  ) throws -> Amendment {
    let person = try Name.checked(person, of: tr("An amendment"))
    let original = open.original
    let account = original.author.account
    let (finished, warnings) = try finish(open, after: change)
    let ledger = try Ledger(db, environment)
    let author = ReportOperation.Author(
      depotID: identity.id, deviceID: identity.id, account: account, by: person,
      sequence: try db.nextSequence(), time: ledger.time,
      appVersion: environment.appVersion.description)
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: original.reportID,
      form: open.rules.form.reference,
      payload: finished.content.payload, photos: finished.content.photos,
      salt: environment.newSalt())
    operation.filledAt = finished.filledAt
    operation.reason = try Reason.checked(reason)
    if let head = open.head {
      operation.base = ReportOperation.Base(id: head.id, hash: head.hash, revision: open.revision)
      operation.assignmentID = original.assignmentID
      operation.assignmentHash = original.assignmentHash
    } else {
      try giveAssignment(of: original, toFirstRevision: &operation, db)
    }

    let sizes = PhotoSizes(db: db, photos: photos, account: account)
    let recorder = try VerdictRecorder(db, ledger, depot: identity, photoSizes: sizes)
    let verdict = try recorder.record(identity.sign(operation))
    guard let revision = verdict.revision else {
      throw SatchelError(
        verdict.code ?? .reportRejected,
        tr("The amendment would not be accepted. Nothing was changed."),
        remedy: .checkFormIsInUse,
        faults: verdict.faults.translated {
          open.rules.form.faults(in: operation.payload, photos: operation.photos)
        })
    }
    try recorder.finish()
    return Amendment(
      operationID: operation.id, revision: revision, warnings: open.warnings + warnings)
  }

  /// The head. A report with only rejected proposals starts from the newest of them.
  private func startingPoint(of id: ReportID, _ history: ReportHistory, _ db: DepotReadTransaction)
    throws -> ReportOperation
  {
    let isUndecided = history.entries.contains { $0.verdict.waitsForDecision(isOpen: $0.isOpen) }
    let newestRejected = isUndecided ? nil : history.entries.last { $0.kind == .write }
    guard let entry = history.head ?? newestRejected else {
      throw SatchelError(
        .wrongState, tr("The report \(id.short) has no revision to amend."), remedy: .decideFirst)
    }
    return try db.operation(of: entry).operation()
  }

  private func answersToEdit(of original: ReportOperation, _ catalog: FormCatalog)
    throws -> MigratedAnswers
  {
    guard let form = catalog[original.formHash]?.form ?? catalog.newest(original.formID) else {
      throw SatchelError(
        .schemaUnsupported, tr("The depot has no form \(original.formID)."), remedy: .publishForm)
    }
    return catalog.answersToEdit(original.payload, on: form, migrating: true)
  }

  /// What was flagged before holds nothing up, since the office may have no way to learn the answer.
  private func finish(_ open: Open, after change: Change) throws -> (FinishedContent, [Warning]) {
    let rules = open.rules
    var then = FillingContext(of: open.original)
    then.takeAsFilled(at: open.original.timeOfFilling)
    let flagged = ReportRules(rules.logic, in: then).flags(in: open.content)
    let content =
      switch change {
      case .edits(let edits): try rules.apply(edits, to: open.content)
      case .whole(let content): content
      }
    var finished = try rules.finish(content)
    finished.flags += finished.faults.filter(flagged.contains)
    finished.faults.removeAll(where: flagged.contains)
    let remedy = Remedy.advice(
      tr("Nothing was changed. Correct the fields named above, and amend again."))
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
