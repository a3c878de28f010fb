import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Lets a person at the depot accept or dismiss the proposals that wait for one (C3).
package struct Decisions {
  package struct Result {
    package let reportID: ReportID
    package let verdict: Verdict
    package let warnings: [Warning]
  }

  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let environment: Environment

  package func operationID(matching typed: String) throws -> OperationID {
    try store.read { db in
      do {
        return try db.operationID(matching: typed)
      } catch let error as SatchelError
        where error.code == .notFound && (try? db.reportID(matching: typed)) != nil
      {
        throw error.restated(message: tr("\(typed) is a report, not an operation."))
      }
    }
  }

  /// The warnings name any that are damaged.
  package func waiting() throws -> (list: [OpenProposal], warnings: [Warning]) {
    var warnings: [Warning] = []
    let list = try store.read { try $0.operationsAwaitingDecision() }.compactMap { kept in
      try warnings.skippingDamage(kept.operation).map {
        OpenProposal(operation: $0, code: kept.verdict.code, received: kept.received)
      }
    }
    return (list, warnings)
  }

  /// Those that are the only version to wait of a report that has no revision.
  package func firstVersions(among proposals: [OpenProposal]) throws -> [OpenProposal] {
    let counts = Dictionary(proposals.map { ($0.reportID, 1) }, uniquingKeysWith: +)
    return try store.read { db in
      try proposals.filter {
        try counts[$0.reportID] == 1 && $0.operation.kind == .write
          && db.subject(of: $0.reportID) == nil
      }
    }
  }

  /// Accepts all of them or none. Each is the first version of its report, so none replaces another's work.
  package func accept(_ ids: [OperationID], by person: String, reason: String) throws -> [Warning] {
    try store.write { db in
      try ids.flatMap {
        try decide($0, .accepted, by: person, reason: reason, shownHead: 0, db).warnings
      }
    }
  }

  /// - Parameter shownHead: The revision that the person saw, or 0 for none. By default it is the
  ///   one that `show` last gave, or else the one that the proposal was judged against.
  package func decide(
    _ id: OperationID, _ outcome: Decision.Outcome, by person: String, reason: String,
    shownHead: Int? = nil
  ) throws -> Result {
    try store.write {
      try decide(id, outcome, by: person, reason: reason, shownHead: shownHead, $0)
    }
  }

  func decide(
    _ id: OperationID, _ outcome: Decision.Outcome, by person: String, reason: String,
    shownHead: Int?, _ db: DepotWriteTransaction
  ) throws -> Result {
    let person = try Name.checked(person, of: tr("A decision"))
    let reason = try Reason.required(reason, for: tr("A decision"))
    guard let kept = try db.operation(id), kept.waitsForDecision else {
      throw SatchelError(
        .wrongState,
        tr("The version \(id.short) does not wait for a decision. Nothing was changed."),
        remedy: .seeList(.openProposals))
    }
    let operation = try kept.operation()
    if outcome == .accepted, operation.kind == .write {
      try refuseUnlessHead(is: shownHead ?? kept.shownHead, of: operation.reportID, db)
    }
    let original = try db.original(ofDuplicate: operation.reportID)
    let ledger = try Ledger(db, environment)
    let sizes = PhotoSizes(db: db, photos: photos, account: operation.author.account)
    let recorder = try VerdictRecorder(db, ledger, depot: identity, photoSizes: sizes)
    let decision = Decision(
      outcome: outcome, by: person, reason: reason, time: ledger.time)
    let verdict = try recorder.decide(kept, decision)
    try recorder.finish()
    return Result(
      reportID: operation.reportID, verdict: verdict,
      warnings: try (verdict.revision == 1 ? warnings(onAccepting: operation, db) : [])
        + warnings(onFormerDuplicate: operation.reportID, of: original, db)
        + recorder.outdated.map(Self.warning(onOutdated:)))
  }

  private static func warning(onOutdated pair: (void: ReportID, counts: ReportID)) -> Warning {
    Warning(
      .submissionHeld,
      tr(
        "The report \(pair.void.short) is now void, since \(pair.counts.short) has that visit's last edit."
      ))
  }

  private func refuseUnlessHead(is shown: Int, of report: ReportID, _ db: DepotReadTransaction)
    throws
  {
    let revision = try db.report(report)?.revision ?? 0
    guard revision == shown else { throw SatchelError.changedSinceShown(report, head: revision) }
  }

  private func warnings(
    onFormerDuplicate report: ReportID, of original: ReportID?, _ db: DepotReadTransaction
  ) throws -> [Warning] {
    guard let original, try db.original(ofDuplicate: report) == nil else { return [] }
    return [
      Warning(
        .submissionHeld,
        tr(
          "The report \(report.short) was a duplicate of \(original.short). They now differ, and both count."
        )
      )
    ]
  }

  /// Somebody else may by now be on the way to the same site.
  private func warnings(onAccepting operation: ReportOperation, _ db: DepotReadTransaction) throws
    -> [Warning]
  {
    if let instance = operation.submission?.instanceID,
      try db.hasAccepted(instance: instance, outside: operation.reportID),
      try db.original(ofDuplicate: operation.reportID) == nil
    {
      let problem = tr("Another report has the same instance, and both now count.")
      return [
        Warning(
          .submissionHeld, problem,
          remedy: .advice(tr("If they are one visit, make one of them void.")))
      ]
    }
    guard let id = operation.assignmentID, let holder = try db.activeAssignment(id)?.account,
      holder != operation.author.account
    else { return [] }
    let problem =
      tr(
        "\(holder) now has the assignment \(id), and their next receipt shows it as done."
      )
    return [Warning(.assignmentChanged, problem, remedy: .cancelAssignment(id))]
  }
}
