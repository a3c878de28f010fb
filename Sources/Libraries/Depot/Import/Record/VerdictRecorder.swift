import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Gives one account's operations their verdicts in order, by `judge`, and records what follows.
/// Every route into the depot ends here: sticks, the network, apps, and people at the depot.
///
/// It lives within one transaction, and `finish` must be called before that commits.
final class VerdictRecorder {
  let account: String
  let catalog: FormCatalog
  /// Operations whose verdict changed because their base arrived (V15).
  private(set) var rejudged: [(id: OperationID, verdict: Verdict)] = []
  /// The erased reports for which operations have come, each with the photos that those name (E2).
  private(set) var dropped: [ReportID: Set<Digest>] = [:]

  /// The reports that have become void, since another has their visit's last edit (P7).
  private(set) var outdated: [(void: ReportID, counts: ReportID)] = []

  private let db: DepotWriteTransaction
  private let ledger: Ledger
  private let depot: DepotIdentity
  private let photoSizes: PhotoSizes
  private let factFinder: FactFinder
  private let ownVerifier: OperationVerifier
  /// Nil while the depot has erased nothing.
  private let erasures: ErasureRecorder?
  /// Those that have been asked for. `finish` saves them.
  private var devices: [PartyID: EnrolledDevice] = [:]
  private var newReports = 0

  /// - Parameter photoSizes: Of the account whose operations these are.
  init(_ db: DepotWriteTransaction, _ ledger: Ledger, depot: DepotIdentity, photoSizes: PhotoSizes)
    throws
  {
    self.db = db
    self.ledger = ledger
    self.depot = depot
    self.photoSizes = photoSizes
    account = photoSizes.account
    catalog = try db.catalog()
    erasures = try db.hasErasures() ? ErasureRecorder(db: db, ledger: ledger, depot: depot) : nil
    ownVerifier = OperationVerifier(
      account: account, signers: Signers(depot: DepotKeys(depot.signingKey, of: depot.id)),
      catalog: catalog)
    factFinder = FactFinder(db, catalog: catalog, photoSizes: photoSizes)
  }

  /// Nil for the depot itself.
  func device(_ id: PartyID) throws -> EnrolledDevice? {
    if devices[id] == nil { devices[id] = try db.device(id) }
    return devices[id]
  }

  func updateContact(of id: PartyID, _ change: (inout DeviceContact) -> Void) throws {
    if devices.index(forKey: id) == nil { _ = try device(id) }
    guard let index = devices.index(forKey: id) else { return }
    change(&devices.values[index].contact)
  }

  func history(of report: ReportID) throws -> ReportHistory { try factFinder.history(of: report) }

  /// For an operation that the depot itself has just signed.
  func record(_ signed: SignedLine) throws -> Verdict {
    try record(ownVerifier.verify(signed), broughtBy: nil).verdict
  }

  /// Returns the ID of a device that has no keys. Its account's token is all the invite it needs.
  @discardableResult
  func enrolIfNew(keyless name: String) throws -> PartyID {
    let id = PartyID(keyless: name, of: account)
    if try device(id) == nil {
      devices[id] = try Enroller(db: db, ledger: ledger).enrol(
        keyless: name, for: account, depotKey: depot.signingKey)
    }
    return id
  }

  /// - Parameter sender: The device that brought the line, and is owed its verdict.
  func record(_ line: VerifiedLine, broughtBy sender: PartyID?) throws -> (
    verdict: Verdict, isRepeat: Bool
  ) {
    guard case .trusted(let operation, _) = line.submission else {
      let verdict = judge(line.submission, given: DepotFacts())
      try keepForReceipt(verdict, on: line, to: sender)
      return (verdict, false)
    }
    if try isRefusedAsErased(operation) {
      return (try drop(operation, line, from: sender), true)
    }
    // A depot that was restored may have forgotten a device for which it once signed (R7).
    if let keyless = operation.keyless { try enrolIfNew(keyless: keyless.deviceID) }
    var facts = try facts(about: operation, formFit: line.formFit)
    facts.known = try db.verdict(on: operation.id)
    facts.isOfFormerKey = line.isOfFormerKey
    let verdict = judge(line.submission, given: facts)
    let isRepeat = facts.known?.hash == line.hash
    if isRepeat {
      let wasDamaged = try db.repeatVerdict(
        on: operation.id, signed: line.signed, changed: ledger.length)
      if wasDamaged { try EntityKeeper(db: db).touchRows(of: operation.reportID) }
    }
    // The ID of a line refused by V3 is taken, so the line is kept apart.
    let isDisplaced = facts.known != nil && !isRepeat
    if isDisplaced, try !db.hasDisplaced(line.hash) {
      let entry = try ledger.append(.ruling(.init(verdict, on: operation, hash: line.hash)))
      try db.insertDisplaced(line.signed, hash: line.hash, entry: entry)
    }
    if isDisplaced || sender != operation.author.deviceID {
      try keepForReceipt(verdict, on: line, to: sender)
    }
    if facts.known == nil { try keep(operation, line, verdict: verdict, facts: facts) }
    // A second copy of a submission is new as an operation, and not as work.
    let isCopy =
      try facts.isSubmissionKnown && verdict.isAccepted
      && db.original(ofDuplicate: operation.reportID) != nil
    return (verdict, isRepeat || isCopy)
  }

  /// For an operation that a lost ledger had judged (H11). What that did not accept is not accepted now,
  /// and what it accepted waits only if the report has gone another way since.
  ///
  /// - Returns: Whether it was new.
  func record(_ line: VerifiedLine, asBefore lost: Verdict) throws -> Bool {
    guard case .trusted(let operation, _) = line.submission else { return false }
    guard try !isRefusedAsErased(operation) else {
      _ = try drop(operation, line, from: nil)
      return false
    }
    if let keyless = operation.keyless { try enrolIfNew(keyless: keyless.deviceID) }
    var facts = try factFinder.facts(
      about: operation, formFit: catalog.fit(of: operation, isEdit: lost.isAccepted),
      isRevoked: false)
    facts.wasAccepted = lost.isAccepted
    let fresh = judge(line.submission, given: facts)
    guard let kept = try db.operation(operation.id) else {
      try keep(
        operation, line, verdict: lost.isAccepted || fresh.code == lost.code ? fresh : lost,
        facts: facts)
      return true
    }
    if kept.hash == line.hash, kept.isOpen, lost.isAccepted, fresh.isAccepted {
      try change(kept, to: fresh)
      try judgeAgain(in: operation.reportID)
      try countOnce(operation)
    }
    return false
  }

  /// Carries out a person's decision (C3).
  ///
  /// - Parameter line: As it was first written, if it comes back in a refill.
  func decide(_ kept: KeptOperation, _ decision: Decision, line: Bytes? = nil) throws -> Verdict {
    let operation = try kept.operation()
    let facts = try facts(about: operation, formFit: catalog.fit(of: operation))
    var kept = kept
    kept.verdict = .rejected(.dismissed)
    if decision.outcome == .accepted {
      if let rejection = invalidity(of: operation, given: facts) {
        throw SatchelError(
          rejection.code ?? .reportRejected,
          tr("That version is not valid, so it cannot be accepted. Nothing was changed."),
          remedy: .dismissAndAmend,
          faults: catalog.translated(rejection.faults, of: operation))
      }
      kept.verdict = .accepted(
        revision: operation.kind == .write ? facts.history.nextRevision : nil)
    }
    let line =
      line ?? ledger.salted(JSONValue.record(["operationId": operation.id]).adding(decision.json))
    try db.save(decision: line, on: kept.id)
    kept.isOpen = false
    let closed = facts.history.closed(by: operation, given: kept.verdict)
    let ruling = LedgerEntry.Ruling(
      kept.verdict, on: operation, hash: kept.hash, closing: closed, decisionHash: Digest(of: line),
      isDuplicate: try isDuplicate(operation, given: kept.verdict))
    let entry = try ledger.appendToReport(.ruling(ruling))
    try close(closed, in: facts.history, entry: entry)
    try revise(kept, operation, entry: entry)
    guard kept.verdict.isAccepted else { return kept.verdict }
    if operation.submission != nil { try splitVisits.noteAccepted(kept) }
    try countOnce(operation)
    return kept.verdict
  }

  func finish() throws {
    if newReports > 0 { try db.addReports(newReports, toAccount: account) }
    for device in devices.values { try db.save(device) }
  }

  private func facts(about operation: ReportOperation, formFit: FormFit) throws -> DepotFacts {
    // Revoking an account revokes its devices. The depot is not among them (C5).
    let isRevoked = try device(operation.author.deviceID)?.isRevoked ?? false
    return try factFinder.facts(about: operation, formFit: formFit, isRevoked: isRevoked)
  }

  private func isRefusedAsErased(_ operation: ReportOperation) throws -> Bool {
    guard let others = try erasures?.refuse(operation) else { return false }
    for id in others { dropped[id] = dropped[id] ?? [] }
    return true
  }

  /// Its device is told that it is settled, so that it stops sending.
  private func drop(_ operation: ReportOperation, _ line: VerifiedLine, from sender: PartyID?)
    throws -> Verdict
  {
    let settled = Verdict.accepted(revision: nil)
    dropped[operation.reportID, default: []].formUnion(operation.photos.map(\.sha256))
    try keepForReceipt(settled, on: line, to: sender)
    try updateContact(of: operation.author.deviceID) {
      $0.sequences.addIfMissing(operation.author.sequence)
    }
    return settled
  }

  private func keep(
    _ operation: ReportOperation, _ line: VerifiedLine, verdict: Verdict, facts: DepotFacts
  ) throws {
    let closed = facts.history.closed(by: operation, given: verdict)
    let ruling = LedgerEntry.ruling(
      .init(
        verdict, on: operation, hash: line.hash, closing: closed,
        isDuplicate: try isDuplicate(operation, given: verdict)))
    let entry = try facts.owner == nil ? ledger.append(ruling) : ledger.appendToReport(ruling)
    let isOpen = !verdict.isAccepted && !facts.history.hasSuccessor(to: operation, hash: line.hash)
    let number = try db.insert(
      operation, signed: line.signed, hash: line.hash, verdict: verdict, isOpen: isOpen,
      head: facts.history.nextRevision - 1,
      entry: entry, received: ledger.time)
    try db.expectPhotos(of: operation, changed: entry)
    if operation.submission != nil, !verdict.isAccepted {
      try db.saveSubmission(of: operation, number: number, accepted: nil)
      try db.repeatHead(of: operation.reportID, changed: entry)
    }
    try close(closed, in: facts.history, entry: entry)
    try updateContact(of: operation.author.deviceID) { $0.sequences.add(operation.author.sequence) }
    if let revision = verdict.revision {
      try makeHead(operation, number: number, revision: revision, entry: entry)
    } else if facts.owner == nil {
      try db.saveReport(of: operation, head: nil, time: ledger.time, changed: entry)
    }
    if facts.owner != nil {
      facts.history.append(
        ReportHistory.Entry(
          id: operation.id, hash: line.hash, kind: operation.kind,
          deviceID: operation.author.deviceID, base: operation.base,
          resolves: operation.resolves, verdict: verdict, isOpen: isOpen))
      try judgeAgain(in: operation.reportID)
    }
    if verdict.isAccepted { try countOnce(operation) }
  }

  private func close(_ proposals: [OperationID], in history: ReportHistory, entry: Int) throws {
    for id in proposals {
      try db.close(id, changed: entry)
      history.close(id)
    }
  }

  /// An open `BASE_UNKNOWN` operation is judged again once its base has arrived (V15).
  private func judgeAgain(in report: ReportID) throws {
    while let id = try history(of: report).readyToJudgeAgain, let kept = try db.operation(id) {
      try change(kept, to: verdictNow(on: kept))
    }
  }

  private var splitVisits: SplitVisits { SplitVisits(db: db, ledger: ledger) }

  /// After a phone's submission is accepted.
  private func countOnce(_ operation: ReportOperation) throws {
    guard operation.submission != nil else { return }
    try confirmCopies(of: operation)
    outdated += try splitVisits.voidEarlierHalves(
      touching: operation.reportID)
  }

  /// A copy of a submission can have come first, from a device for which it was not to be accepted.
  /// It is now only a duplicate (P4).
  private func confirmCopies(of operation: ReportOperation) throws {
    for kept in try db.waitingCopies(of: operation) where kept.verdict.code != .keysReplaced {
      let sizes = PhotoSizes(db: db, photos: photoSizes.photos, account: kept.account)
      let recorder =
        kept.account == account
        ? self : try VerdictRecorder(db, ledger, depot: depot, photoSizes: sizes)
      if case let verdict = try recorder.verdictNow(on: kept), verdict.isAccepted {
        try recorder.change(kept, to: verdict)
      }
      if recorder !== self { try recorder.finish() }
    }
  }

  private func verdictNow(on kept: KeptOperation) throws -> Verdict {
    let operation = try kept.operation()
    return judge(
      .trusted(operation, hash: kept.hash),
      given: try facts(about: operation, formFit: catalog.fit(of: operation)))
  }

  private func change(_ kept: KeptOperation, to verdict: Verdict) throws {
    let operation = try kept.operation()
    var kept = kept
    kept.verdict = verdict
    kept.isOpen = !verdict.isAccepted
    kept.shownHead = try history(of: kept.reportID).nextRevision - 1
    let ruling = LedgerEntry.Ruling(
      verdict, on: operation, hash: kept.hash,
      isDuplicate: try isDuplicate(operation, given: verdict))
    let entry = try ledger.appendToReport(.ruling(ruling))
    try revise(kept, operation, entry: entry)
    rejudged.append((kept.id, verdict))
  }

  private func revise(_ kept: KeptOperation, _ operation: ReportOperation, entry: Int) throws {
    var kept = kept
    kept.entries.append(entry)
    try db.update(kept, changed: entry)
    try history(of: kept.reportID).revise(kept.id, verdict: kept.verdict, isOpen: kept.isOpen)
    if let revision = kept.verdict.revision {
      try makeHead(operation, number: kept.number, revision: revision, entry: entry)
    }
  }

  /// A report that has once counted goes on counting.
  private func wasCounted(_ report: ReportID, before revision: Int) throws -> Bool {
    try revision > 1 && db.original(ofDuplicate: report) == nil
  }

  /// Asked before the operation is made the head.
  private func isDuplicate(_ operation: ReportOperation, given verdict: Verdict) throws -> Bool {
    guard let revision = verdict.revision, operation.submission != nil else { return false }
    return try !wasCounted(operation.reportID, before: revision)
      && db.original(of: operation) != nil
  }

  private func makeHead(_ operation: ReportOperation, number: Int, revision: Int, entry: Int) throws
  {
    let report = operation.reportID
    if revision > 1, let old = try db.report(report) {
      try EntityKeeper(db: db).touchRows(of: report)
      // A mark is for one revision (W2).
      try db.setReview(of: old, to: nil, entry: entry)
    }
    let wasCounted = try wasCounted(report, before: revision)
    let original = wasCounted ? nil : try db.original(of: operation)
    let formerAssignment = wasCounted ? try db.subject(of: report)?.assignment : nil
    try db.saveReport(of: operation, head: (number, revision), time: ledger.time, changed: entry)
    try db.saveSubmission(of: operation, number: number, accepted: entry)
    if let form = catalog[operation.formHash], form.isRetired {
      try db.keepFiles(of: form, for: account, changed: entry)
    }
    if revision > 1 { try db.repeatUploads(to: report, changed: entry) }
    if original != nil || (revision > 1 && !wasCounted) { try db.setOriginal(original, of: report) }
    if let original, let head = try db.shownOperation(of: original) {
      try db.recountAbsentFiles(of: db.operation(number: head).operation(), changed: entry)
    } else if operation.isFromPhone, revision > 1 || operation.submission?.missing.isEmpty == false
    {
      try db.recountAbsentFiles(of: operation, changed: entry)
    }
    guard original == nil else { return }
    try EntityKeeper(db: db).follow(operation, number: number, entry: entry)
    if !wasCounted { newReports += 1 }
    // A later revision has another assignment only if a person has accepted the move.
    guard formerAssignment != operation.assignmentID else { return }
    if let formerAssignment {
      try db.addReports(-1, toAssignment: formerAssignment, changed: entry)
    }
    guard let id = operation.assignmentID else { return }
    if try db.addReports(1, toAssignment: id, changed: entry) > 1 {
      try updateContact(of: operation.author.deviceID) { $0.noteSecondReport(on: id) }
    }
  }

  /// Keeps a verdict for the next receipt of a device that would not find it among its own.
  private func keepForReceipt(_ verdict: Verdict, on line: VerifiedLine, to sender: PartyID?) throws
  {
    guard let sender else { return }
    let record = VerdictRecord(
      operationID: line.operationID, hash: line.hash, verdict: verdict, isOpen: !verdict.isAccepted)
    try db.keepForReceipt(record, to: sender, changed: ledger.length)
  }
}
