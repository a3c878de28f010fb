import SatchelCore
import SatchelCrypto
import SatchelFormat

extension DepotEngine {
  /// Judges the reports of an app with no keys, in one transaction, and hands over the reply piece
  /// by piece. The reply is true only if this returns.
  package func hear(_ batch: KeylessBatch, from account: Account, reply: (Bytes) throws -> Void)
    throws
  {
    try store.change { ledger in
      let scribe = try Scribe(self, account: account, batch, ledger)
      var firstForm: String?
      try reply(Bytes(#"{"results":["#))
      for (index, entry) in batch.reports.enumerated() {
        let (result, form) = try scribe.hear(entry.report, localId: entry.localId)
        if index == 0 { firstForm = form }
        try reply((index == 0 ? [] : Bytes(",")) + result.json.compact)
      }
      try scribe.finish()
      let rest = JSONValue.record([
        "minSupportedAppVersion": try store.settings().minSupportedAppVersion,
        "serverSchemaVersion": firstForm.flatMap(scribe.catalog.newest)?.version,
      ])
      try reply(Bytes("],") + rest.line.dropFirst())
    }
  }
}

/// Writes and signs the operations that a device with no keys cannot. They then go the way of any
/// other, so they get the verdicts that a stick would.
private final class Scribe {
  private let depot: DepotEngine
  private let account: Account
  private let batch: KeylessBatch
  private let ledger: Ledger
  private let hearing: Hearing
  private let deviceId: PartyID

  init(_ depot: DepotEngine, account: Account, _ batch: KeylessBatch, _ ledger: Ledger) throws {
    (self.depot, self.account, self.batch, self.ledger) = (depot, account, batch, ledger)
    hearing = try Hearing(depot, account: account.name, ledger)
    deviceId = try hearing.enrolIfNew(keyless: batch.deviceId)
  }

  private var store: DepotStore { depot.store }
  var catalog: FormCatalog { hearing.examiner.catalog }

  func hear(_ entry: Result<KeylessReport, SatchelError>, localId: String?) throws -> (
    KeylessResult, formId: String?
  ) {
    let (operation, signed): (ReportOperation, SignedLine)
    do {
      (operation, signed) = try write(entry.get())
    } catch let error as SatchelError where [.inputInvalid, .limitExceeded].contains(error.code) {
      return (
        KeylessResult(localId: localId, verdict: judge(.unreadable(error), given: DepotFacts())),
        nil
      )
    }
    let verdict = try hearing.hear(hearing.examiner.examine(signed), from: nil).verdict
    var result = KeylessResult(localId: localId, verdict: verdict)
    if try store.owner(of: operation.reportId) == account.name {
      result.reportId = operation.reportId
    }
    // A revoked device is told its verdicts and nothing else (R6).
    if verdict.status == .conflict, hearing.devices[deviceId]?.isRevoked == false,
      let head = try history(of: operation.reportId).head, let revision = head.verdict.revision
    {
      result.head = (revision, try content(of: head).payload)
    }
    return (result, operation.formId)
  }

  func finish() throws {
    hearing.devices[deviceId]?.contact.lastHeard = ledger.time
    hearing.devices[deviceId]?.contact.appVersion = batch.appVersion
    try hearing.finish()
  }

  /// The operation that says what the report says: the earlier one, if it is being sent again.
  private func write(_ report: KeylessReport) throws -> (ReportOperation, SignedLine) {
    let id = try reportId(of: report)
    let history = try history(of: id)
    let own = try history.entries.filter { $0.deviceId == deviceId }.compactMap {
      try store.operation($0.id)
    }
    for kept in own.reversed() {
      let operation = try kept.operation()
      if report.repeats(operation, judged: kept.verdict) { return (operation, kept.signed) }
    }

    let head = try history.head.map(content)
    // Once a report has a revision, no request moves it to another assignment or form.
    guard head != nil || report.assignmentId != nil else {
      throw SatchelError.invalid("assignmentId is missing.")
    }
    let assignment = try report.assignmentId.flatMap(store.assignment)?.assignment
    let base = history.entries.first {
      $0.verdict.revision != nil && $0.verdict.revision == report.baseRevision
    }
    let author = ReportOperation.Author(
      depotId: depot.id, deviceId: deviceId, account: account.name, by: account.person,
      sequence: hearing.devices[deviceId]?.contact.sequences.next ?? 1, time: ledger.time,
      appVersion: batch.appVersion)
    let formId = head?.formId ?? assignment?.form ?? likelyForm(of: report)
    let form = catalog.versions(of: formId).map(\.form).first { $0.version == report.schemaVersion }
    // The app knows nothing of photos that came on a stick, so it cannot mean to drop them.
    let photos = try base.map(content)?.photos ?? []
    var operation = ReportOperation(
      id: depot.environment.newID(), author: author, reportId: id,
      form: (formId, report.schemaVersion, form?.hash ?? Self.unknownHash), payload: report.payload,
      photos: form?.adopting(photos) ?? photos)
    operation.keyless = ReportOperation.Keyless(deviceId: batch.deviceId, localId: report.localId)
    operation.base = report.baseRevision.map {
      ReportOperation.Base(
        id: base?.id ?? depot.environment.newID(), hash: base?.hash ?? Self.unknownHash,
        revision: $0)
    }
    // Its proposals, even one that a person has accepted meanwhile, as a device would name them (C4).
    operation.resolves = own.filter {
      $0.isOpen || ($0.decisionLine != nil && $0.verdict.revision ?? 0 > report.baseRevision ?? 0)
    }.map(\.id)
    if let head {
      (operation.assignmentId, operation.assignmentHash) = (head.assignmentId, head.assignmentHash)
    } else {
      operation.assignmentId = report.assignmentId
      if let assignment, assignment.account == account.name {
        operation.assignmentHash = try store.assignmentHash(assignment.id)
      }
    }
    return (operation, try depot.sign(operation))
  }

  /// Stands for a base or a form version that the depot does not have.
  private static let unknownHash = Digest { _ in }

  /// It follows from the request alone, so not even a restored depot can double a report. A UUID
  /// is taken as it is, and so means the same report from any device and by any route.
  private func reportId(of report: KeylessReport) throws -> ReportID {
    if let id = report.serverId { return id }
    if let id = ReportID(report.localId.lowercased()),
      try store.owner(of: id) ?? account.name == account.name
    {
      return id
    }
    return ReportID(derivedFrom: Digest(of: deviceId.bytes + Bytes(report.localId)))
  }

  /// For an assignment that the depot does not know. The report then waits for a person (V9), and
  /// would otherwise be turned away for a form that the app had no way to name.
  private func likelyForm(of report: KeylessReport) -> String {
    let forms = catalog.entries.map(\.form).filter { $0.version == report.schemaVersion }
    let fitting = forms.filter { $0.schema.faults(in: report.payload).isEmpty }
    func answered(_ form: Form) -> Int {
      form.root.children.count { report.payload[$0.name] != nil }
    }
    return (fitting.isEmpty ? forms : fitting).max { answered($0) < answered($1) }?.id ?? ""
  }

  private func history(of report: ReportID) throws -> ReportHistory {
    try store.history(of: report, account: account.name)
  }

  private func content(of entry: ReportHistory.Entry) throws -> ReportOperation {
    guard let kept = try store.operation(entry.id) else {
      throw SatchelError.storeDamaged("the operation \(entry.id) is missing.")
    }
    return try kept.operation()
  }
}

extension KeylessReport {
  /// A refused report that now names another form version or assignment has been corrected.
  fileprivate func repeats(_ operation: ReportOperation, judged verdict: Verdict) -> Bool {
    let isCorrected =
      (verdict.status == .rejected && schemaVersion != operation.schemaVersion)
      || (!verdict.isAccepted && baseRevision == nil
        && assignmentId ?? operation.assignmentId != operation.assignmentId)
    return localId == operation.keyless?.localId && baseRevision == operation.base?.revision
      && payload == operation.payload && !isCorrected
  }
}
