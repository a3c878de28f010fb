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

  package enum Change {
    case edits([AnswerEdit])
    /// A version on which the form's triggers have already run.
    case whole(ReportContent)
  }

  package struct Options: Sendable {
    /// The revision that the person saw, if that is known.
    package var shownHead: Int?
    /// The assignment to move it to.
    package var assignment: String?
    /// Whether the person has seen which answers a newer version of the form has no place for.
    package var mayLeaveAnswersBehind = false
    package var isDryRun = false

    package init(shownHead: Int? = nil) { self.shownHead = shownHead }
  }

  package func open(_ id: ReportID) throws -> OpenReport {
    try store.read { try OpenReport(id, $0, environment) }
  }

  package func amend(
    _ id: ReportID, _ change: Change, by person: String, reason: String? = nil,
    _ options: Options = Options()
  ) throws -> Amendment {
    try store.dryRun(if: options.isDryRun) { store in
      try store.write { db in
        let open = try open(id, for: change, db)
        guard options.shownHead.isNil(or: open.revision) else {
          throw SatchelError.changedSinceShown(id, head: open.revision)
        }
        if let loss = open.answers.warnings.first, !options.mayLeaveAnswersBehind, !options.isDryRun
        {
          throw SatchelError(.confirmationNeeded, loss.message, remedy: .confirm)
        }
        // A dry run signs nothing that lasts, so it needs no reason.
        let reason = reason ?? (options.isDryRun ? "-" : nil)
        return try amend(open, change, movingTo: options.assignment, by: person, reason: reason, db)
      }
    }
  }

  /// Tables show answers as migrations leave them, so an edit may be meant for that version.
  func open(_ id: ReportID, for change: Change, _ db: DepotReadTransaction) throws
    -> OpenReport
  {
    let own = try OpenReport(id, db, environment)
    guard case .edits(let edits) = change, try db.catalog().hasMigration(from: own.rules.form),
      !own.takes(edits)
    else { return own }
    let migrated = try OpenReport(id, migrating: true, db, environment)
    return migrated.takes(edits) ? migrated : own
  }

  func amend(
    _ open: OpenReport, _ change: Change, movingTo assignment: String? = nil, by person: String,
    reason: String?,
    _ db: DepotWriteTransaction
  ) throws -> Amendment {
    let person = try Name.checked(person, of: tr("An amendment"))
    var content =
      switch change {
      case .edits(let edits): try open.rules.apply(edits, to: open.content)
      case .whole(let content): content
      }
    var rules = open.rules
    let move = try AssignmentMove(of: open, to: assignment, answers: content.payload, db)
    move?.prepare(&content, &rules)
    let (finished, warnings) = try open.finish(content, by: rules)
    return try sign(
      finished, amending: open, move: move, by: person, reason: reason, warnings: warnings, db)
  }

  func sign(
    _ finished: FinishedContent, amending open: OpenReport, move: AssignmentMove? = nil,
    by person: String, reason: String?,
    warnings: [Warning], _ db: DepotWriteTransaction
  ) throws -> Amendment {
    let ledger = try Ledger(db, environment)
    var operation = try operation(amending: open, to: finished, by: person, ledger, db)
    operation.reason =
      try move == nil
      ? Reason.checked(reason) : Reason.required(reason, for: tr("A move to another assignment"))
    move?.tie(&operation)
    let revision = try record(operation, on: open.rules.form, isMove: move != nil, ledger, db)
    return Amendment(
      operationID: operation.id, revision: revision,
      changes: finished.content.changes(from: open.original.content),
      warnings: open.answers.warnings + warnings,
      move: move.map { (open.original.assignmentID, $0.target?.id) })
  }

  private func operation(
    amending open: OpenReport, to finished: FinishedContent, by person: String, _ ledger: Ledger,
    _ db: DepotWriteTransaction
  ) throws -> ReportOperation {
    let original = open.original
    let author = ReportOperation.Author(
      depotID: identity.id, deviceID: identity.id, account: original.author.account, by: person,
      sequence: try db.nextSequence(), time: ledger.time,
      appVersion: environment.appVersion.description)
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: original.reportID,
      form: open.rules.form.reference,
      payload: finished.content.payload, photos: finished.content.photos,
      salt: environment.newSalt())
    operation.filledAt = finished.filledAt
    operation.link(finished.entities, following: original)
    operation.inheritAbsentFiles(from: original)
    if let head = open.head {
      operation.base = ReportOperation.Base(id: head.id, hash: head.hash, revision: open.revision)
      operation.assignmentID = original.assignmentID
      operation.assignmentHash = original.assignmentHash
    } else {
      try giveAssignment(of: original, toFirstRevision: &operation, db)
    }
    return operation
  }

  /// Returns its revision.
  private func record(
    _ operation: ReportOperation, on form: Form, isMove: Bool, _ ledger: Ledger,
    _ db: DepotWriteTransaction
  ) throws -> Int {
    let sizes = PhotoSizes(db: db, photos: photos, account: operation.author.account)
    let recorder = try VerdictRecorder(db, ledger, depot: identity, photoSizes: sizes)
    var verdict = try recorder.record(identity.sign(operation))
    // V9 holds every move for a person, and this one is a person's.
    if isMove, verdict.code == .assignmentChanged, let kept = try db.operation(operation.id) {
      let decision = Decision(
        outcome: .accepted, by: operation.author.by, reason: operation.reason ?? "",
        time: ledger.time)
      verdict = try recorder.decide(kept, decision)
    }
    guard let revision = verdict.revision else {
      throw SatchelError(
        verdict.code ?? .reportRejected,
        tr("The amendment would not be accepted. Nothing was changed."),
        remedy: .checkFormIsInUse,
        faults: verdict.faults.translated {
          form.faults(in: operation.payload, photos: operation.photos)
        })
    }
    try recorder.finish()
    return revision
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
