import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Judges one account's operations in order, within one transaction, and records the results.
/// Every route into the depot ends here.
final class Hearing {
  let examiner: Examiner
  /// The account's devices. Their contacts are saved by `finish`.
  var devices: [PartyID: EnrolledDevice]
  /// Operations whose verdict changed because their base arrived (V15).
  private(set) var rejudged: [(id: OperationID, verdict: Verdict)] = []
  private let depot: DepotEngine
  private let store: DepotStore
  private let ledger: Ledger
  private let photoSizes: PhotoSizes
  private var newReports = 0

  init(_ depot: DepotEngine, account: String, photoSizes: PhotoSizes? = nil, _ ledger: Ledger)
    throws
  {
    self.photoSizes =
      photoSizes ?? PhotoSizes(store: depot.store, photos: depot.photos, account: account)
    self.depot = depot
    store = depot.store
    self.ledger = ledger
    devices = Dictionary(uniqueKeysWithValues: try store.devices(of: account).map { ($0.id, $0) })
    var signers = devices.filter { !$0.value.isKeyless }.mapValues(\.signingKey)
    signers[depot.id] = depot.signingKey
    examiner = Examiner(
      depotID: depot.id, account: account, signers: signers, catalog: try store.catalog())
  }

  /// Returns the ID of a device that has no keys. Its account's token is all the invite it needs.
  @discardableResult
  func enrolIfNew(keyless name: String) throws -> PartyID {
    let id = PartyID(keyless: name, of: examiner.account)
    devices[id] = try devices[id] ?? depot.enrol(keyless: name, for: examiner.account, ledger)
    return id
  }

  /// - Parameter courier: The device that brought the line, and is owed its verdict.
  func hear(_ line: ExaminedLine, from courier: PartyID?) throws -> (
    verdict: Verdict, isRepeat: Bool
  ) {
    guard case .trusted(let operation, _) = line.submission else {
      let verdict = judge(line.submission, given: DepotFacts())
      try owe(verdict, on: line, to: courier)
      return (verdict, false)
    }
    // A depot that was put back may have forgotten a device for which it once signed (R7).
    if let keyless = operation.keyless { try enrolIfNew(keyless: keyless.deviceID) }
    var facts = try facts(about: operation, formFit: line.formFit)
    facts.known = try store.verdict(on: operation.id)
    let verdict = judge(line.submission, given: facts)
    let isRepeat = facts.known?.hash == line.hash
    if isRepeat {
      try store.repeatVerdict(on: operation.id, signed: line.signed, changed: ledger.length)
    }
    // The ID of a line refused by V3 is taken, so the line is kept apart.
    let isDisplaced = facts.known != nil && !isRepeat
    if isDisplaced {
      try store.keepDisplaced(
        line.signed, hash: line.hash,
        entry: { try record(.verdict, verdict, on: operation, hash: line.hash) })
    }
    if isDisplaced || courier != operation.author.deviceID {
      try owe(verdict, on: line, to: courier)
    }
    if facts.known == nil { try keep(operation, line, verdict: verdict, facts: facts) }
    return (verdict, isRepeat)
  }

  /// Carries out a person's decision (C3).
  func decide(_ kept: KeptOperation, _ decision: Decision) throws -> Verdict {
    let operation = try kept.operation()
    let facts = try facts(about: operation, formFit: examiner.catalog.fit(of: operation))
    var kept = kept
    kept.verdict = .rejected(.dismissed)
    if decision.outcome == .accepted {
      if let rejection = invalidity(of: operation, given: facts) {
        throw SatchelError(
          rejection.code ?? .reportRejected,
          "That operation is not valid, so it cannot be accepted. Nothing was changed.",
          hint: "Dismiss it, and use `satchel depot amend` to enter what it should say.",
          faults: rejection.faults)
      }
      kept.verdict = .accepted(
        revision: operation.kind == .write ? facts.history.nextRevision : nil)
    }
    let line = JSONValue.record(["operationId": operation.id]).adding(decision.json).adding(
      .record(["salt": ledger.salt()])
    ).line
    try store.save(decision: line, on: kept.id)
    kept.isOpen = false
    let closed = facts.history.closed(by: operation, given: kept.verdict)
    let entry = try record(
      .decision, kept.verdict, on: operation, hash: kept.hash, closing: closed,
      decision: Digest(of: line))
    for id in closed { try store.close(id, changed: entry) }
    try revise(kept, operation, entry: entry)
    return kept.verdict
  }

  func finish() throws {
    if newReports > 0 { try store.addReports(newReports, toAccount: examiner.account) }
    for device in devices.values { try store.save(device) }
  }

  private func facts(about operation: ReportOperation, formFit: FormFit) throws -> DepotFacts {
    var facts = DepotFacts()
    // Revoking an account revokes its devices. The depot is not among them (C5).
    facts.isRevoked = devices[operation.author.deviceID]?.isRevoked ?? false
    facts.owner = try store.owner(of: operation.reportID)
    var measured = operation
    measured.photos = try photoSizes.corrected(operation.photos)
    facts.formFit =
      measured.photos == operation.photos ? formFit : examiner.catalog.fit(of: measured)
    facts.assignment = try operation.assignmentID.flatMap(store.standingAssignment)
    if facts.owner != nil {
      facts.history = try store.history(of: operation.reportID, account: examiner.account)
      facts.headSubject = try store.subject(of: operation.reportID)
    }
    facts.isAssignmentHashOwn = try isAssignmentHashOwn(operation, head: facts.history.head)
    return facts
  }

  private func isAssignmentHashOwn(_ operation: ReportOperation, head: ReportHistory.Entry?) throws
    -> Bool
  {
    guard let hash = operation.assignmentHash else { return true }
    guard let id = operation.assignmentID else { return false }
    if try store.isVersion(hash, ofAssignment: id, for: examiner.account) { return true }
    // A person has accepted it once, as after a restore that lost that version.
    return try head.map(store.operation(of:)).flatMap { try? $0.operation() }?.assignmentHash
      == hash
  }

  private func keep(
    _ operation: ReportOperation, _ line: ExaminedLine, verdict: Verdict, facts: DepotFacts
  ) throws {
    let closed = facts.history.closed(by: operation, given: verdict)
    let entry = try record(.verdict, verdict, on: operation, hash: line.hash, closing: closed)
    let number = try store.insert(
      operation, signed: line.signed, hash: line.hash, verdict: verdict,
      isOpen: !verdict.isAccepted && !facts.history.hasSuccessor(to: operation, hash: line.hash),
      head: facts.history.nextRevision - 1,
      entry: entry, received: ledger.time)
    try store.expectPhotos(of: operation)
    for id in closed { try store.close(id, changed: entry) }
    devices[operation.author.deviceID]?.contact.sequences.add(operation.author.sequence)
    if let revision = verdict.revision {
      try makeHead(operation, number: number, revision: revision, entry: entry)
    } else if facts.owner == nil {
      try store.saveReport(of: operation, head: nil, time: ledger.time, changed: entry)
    }
    if facts.history.entries.contains(where: { $0.isOpen && $0.verdict == .conflict(.baseUnknown) })
    {
      try judgeAgain(in: operation.reportID)
    }
  }

  /// V15.
  private func judgeAgain(in report: ReportID) throws {
    while let id = try store.history(of: report, account: examiner.account).readyToJudgeAgain,
      var kept = try store.operation(id)
    {
      let operation = try kept.operation()
      let facts = try facts(about: operation, formFit: examiner.catalog.fit(of: operation))
      kept.verdict = judge(.trusted(operation, hash: kept.hash), given: facts)
      kept.isOpen = !kept.verdict.isAccepted
      kept.shownHead = facts.history.nextRevision - 1
      try revise(
        kept, operation, entry: record(.verdict, kept.verdict, on: operation, hash: kept.hash))
      rejudged.append((id, kept.verdict))
    }
  }

  private func revise(_ kept: KeptOperation, _ operation: ReportOperation, entry: Int) throws {
    var kept = kept
    kept.entries.append(entry)
    try store.update(kept, changed: entry)
    if let revision = kept.verdict.revision {
      try makeHead(operation, number: kept.number, revision: revision, entry: entry)
    }
  }

  private func makeHead(_ operation: ReportOperation, number: Int, revision: Int, entry: Int) throws
  {
    let formerAssignment =
      revision == 1 ? nil : try store.subject(of: operation.reportID)?.assignment
    try store.saveReport(of: operation, head: (number, revision), time: ledger.time, changed: entry)
    if revision == 1 {
      newReports += 1
    } else {
      try store.repeatUploads(to: operation.reportID, changed: entry)
    }
    // A later revision has another assignment only if a person has accepted the move.
    guard formerAssignment != operation.assignmentID else { return }
    if let formerAssignment {
      try store.addReports(-1, toAssignment: formerAssignment, changed: entry)
    }
    guard let id = operation.assignmentID,
      try store.addReports(1, toAssignment: id, changed: entry) > 1,
      let doubled = devices[operation.author.deviceID]?.contact.doubledAssignments,
      !doubled.contains(id)
    else { return }
    devices[operation.author.deviceID]?.contact.doubledAssignments = doubled.suffix(9) + [id]
  }

  private func record(
    _ kind: LedgerEntryKind, _ verdict: Verdict, on operation: ReportOperation, hash: Digest,
    closing: [OperationID] = [],
    decision: Digest? = nil
  ) throws -> Int {
    try ledger.append(
      kind,
      [
        "operationId": operation.id, "operationHash": hash, "reportId": operation.reportID,
        "status": verdict.status,
        "code": verdict.code, "revision": verdict.revision,
        "closes": closing.isEmpty ? nil : closing, "decisionHash": decision,
      ])
  }

  private func owe(_ verdict: Verdict, on line: ExaminedLine, to courier: PartyID?) throws {
    guard let courier else { return }
    let record = VerdictRecord(
      operationID: line.operationID, hash: line.hash, verdict: verdict, isOpen: !verdict.isAccepted)
    try store.owe(record, to: courier, changed: ledger.length)
  }
}
