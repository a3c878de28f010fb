import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Writes and signs the operations that a device with no keys cannot. They then go the way of any
/// other, so they get the verdicts that a stick would.
struct KeylessSigner {
  /// The report that an app means is erased (E2).
  struct Erased: Error {}

  typealias Written = (operation: ReportOperation, signed: SignedLine)

  /// Stands for a base or a form version that the depot does not have.
  private static let unknownHash = Digest { _ in }

  let db: DepotWriteTransaction
  let recorder: VerdictRecorder
  let identity: DepotIdentity
  let account: Account
  let batch: KeylessBatch
  let deviceID: PartyID
  let time: Timestamp
  let environment: Environment
  let sent = SentOperations()

  private var catalog: FormCatalog { recorder.catalog }

  /// The operation that says what the report says: the earlier one, if it is being sent again.
  func write(_ report: KeylessReport) throws -> Written {
    let id = try reportID(of: report)
    guard try db.erasure(of: id) == nil else { throw Erased() }
    if try db.owner(of: id).isNil(or: account.name) {
      try db.remember(id, as: report.localID, on: deviceID)
    }
    let history = try recorder.history(of: id)
    var operation = try draft(report, as: id, history)

    if let earlier = try earlier(operation, in: history) { return earlier }
    operation.resolves = try history.openEntries.filter {
      try $0.deviceID == deviceID && isReplaced($0, by: operation)
    }.map(\.id)
    return (operation, try identity.sign(operation))
  }

  /// A new one follows from the request alone, so not even a restored depot can double a report. A
  /// UUID is taken as it is, and so means the same report from any device and by any route.
  private func reportID(of report: KeylessReport) throws -> ReportID {
    if let id = report.serverID, report.baseRevision != nil { return id }
    if let id = try db.report(knownAs: report.localID, on: deviceID) { return id }
    if let id = report.serverID, try db.owner(of: id) != nil || db.erasure(of: id) != nil {
      return id
    }
    if let id = ReportID(report.localID.lowercased()),
      try db.owner(of: id).isNil(or: account.name)
    {
      return id
    }
    // Keyed, or another account could work it out and take it first.

    return ReportID(
      derivedFrom: identity.tag(
        for: deviceID.bytes + Bytes(report.localID), purpose: "satchel-report-id"))
  }

  private func draft(_ report: KeylessReport, as id: ReportID, _ history: ReportHistory) throws
    -> ReportOperation
  {
    let head = try history.head.map { try db.operation(of: $0).operation() }
    // Once a report has a revision, no request moves it to another assignment or form.
    let formID = try head?.formID ?? report.formID ?? likelyForm(of: report)
    let form = catalog.versions(of: formID).map(\.form).first { $0.version == report.schemaVersion }
    let base =
      report.baseTag.map { history[$0.id] }
      ?? report.baseRevision.flatMap { revision in
        history.entries.last { $0.verdict.revision == revision }
      }
    // The app knows nothing of photos that came on a stick, so it cannot mean to drop them.
    let photos = try base.map { try db.operation(of: $0).operation().photos } ?? []
    let author = ReportOperation.Author(
      depotID: identity.id, deviceID: deviceID, account: account.name, by: account.person,
      sequence: try recorder.device(deviceID)?.contact.sequences.next ?? 1, time: time,
      appVersion: batch.appVersion)
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: id,
      form: (formID, report.schemaVersion, form?.hash ?? Self.unknownHash), payload: report.payload,
      photos: form?.adopting(photos) ?? photos, salt: environment.newSalt())
    operation.keyless = ReportOperation.Keyless(deviceID: batch.deviceID, localID: report.localID)
    if let form, form.changesEntities { try addEntities(to: &operation, on: form, after: head) }
    let tag = report.baseTag ?? base.map(RevisionTag.init)
    operation.base = report.baseRevision.map {
      ReportOperation.Base(
        id: tag?.id ?? environment.newID(), hash: tag?.hash ?? Self.unknownHash, revision: $0)
    }
    if let head {
      operation.assignmentID = head.assignmentID
      operation.assignmentHash = head.assignmentHash
    } else if let id = report.assignmentID {
      operation.assignmentID = id
      operation.assignmentHash =
        try db.activeAssignment(id)?.account == account.name ? db.assignmentHash(id) : nil
    }
    return operation
  }

  private func addEntities(
    to operation: inout ReportOperation, on form: Form, after head: ReportOperation?
  ) throws {
    let entry = try catalog.entry(withHash: form.hash)
    var context = environment.context(for: operation.reportID)
    context.lists = try db.entityTables(for: entry.source)
    let finished = try? db.logic(of: entry).finish(operation.content, in: context)
    operation.link(finished?.entities ?? [], following: head)
  }

  /// The assignment's form, unless the answers fit better one that the app may have been given:
  /// its former form, or any at all if the assignment is not the account's. Such a report waits for
  /// a person (V9), and must not be turned away for a form that it was never filled in on.
  private func likelyForm(of report: KeylessReport) throws -> String {
    guard let id = report.assignmentID else {
      throw SatchelError.invalid("It needs an assignmentId or a formId.")
    }
    let known = try db.forms(ofAssignment: id)
    if let known, known.account == account.name, known.former == nil { return known.form }
    let candidates = catalog.entries.map(\.form).filter {
      $0.version == report.schemaVersion
        && (known?.account != account.name || [known?.form, known?.former].contains($0.id))
    }
    let scores = candidates.map { form in
      (
        fit: (
          form.schema.faults(in: report.payload).isEmpty ? 1 : 0,
          form.root.children.count { report.payload[$0.name] != nil },
          form.id == known?.form ? 1 : 0
        ),
        id: form.id
      )
    }
    return scores.max { $0.fit < $1.fit }?.id ?? known?.form ?? ""
  }

  /// The same `localId`, base and payload are the same operation, however late they come. Only an
  /// open proposal is made anew, and only if what it was turned away for has been put right.
  private func earlier(_ new: ReportOperation, in history: ReportHistory) throws -> Written? {
    var matches: [(kept: KeptOperation, old: ReportOperation)] = []
    for entry in try sent.candidates(
      for: new, on: [new.base?.hash, Self.unknownHash], in: history, db)
    {
      let kept = try db.operation(of: entry)
      let old = try kept.operation()
      if SentOperations.Request(old) == SentOperations.Request(new) { matches.append((kept, old)) }
    }
    func isPutRight(_ old: ReportOperation, judged verdict: Verdict) -> Bool {
      switch verdict.code {
      case .baseUnknown: old.base?.hash != new.base?.hash
      case .schemaUnsupported, .reportRejected: old.formHash != new.formHash
      case .assignmentChanged: old.assignmentID != new.assignmentID && new.assignmentID != nil
      default: false
      }
    }
    guard let (kept, old) = matches.last(where: \.kept.verdict.isAccepted) ?? matches.last else {
      return nil
    }
    let isNew = kept.isOpen && matches.allSatisfy { isPutRight($0.old, judged: kept.verdict) }
    return isNew ? nil : (old, try kept.signed())
  }

  /// Whether the new operation closes an open proposal of its device (C4). After a restore, older
  /// work may be sent again behind newer, and must not.
  private func isReplaced(_ entry: ReportHistory.Entry, by new: ReportOperation) throws -> Bool {
    let old = try db.operation(of: entry).operation()
    let oldBase = old.base?.revision ?? 0
    let newBase = new.base?.revision ?? 0
    return oldBase <= newBase || old.payload == new.payload
  }
}
