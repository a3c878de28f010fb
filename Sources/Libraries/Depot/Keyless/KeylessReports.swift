import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Takes the reports of apps that have no keys (N3).
package struct KeylessReports {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let environment: Environment

  /// Past this, a reply leaves heads' answers out, or a small request could ask for a gigabyte.
  private static let replyBytes = 16_000_000

  /// Judges them in one transaction, and writes the reply. The reply is true only if this returns.
  @discardableResult
  package func submit(_ batch: KeylessBatch, from account: Account, reply: Spool) throws
    -> [Warning]
  {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      let isRestored = try batch.cursor.map { try db.position(ofCursor: $0) == nil } ?? false
      let sizes = PhotoSizes(db: db, photos: photos, account: account.name)
      let recorder = try VerdictRecorder(db, ledger, depot: identity, photoSizes: sizes)
      let signer = KeylessSigner(
        db: db, recorder: recorder, identity: identity, account: account, batch: batch,
        deviceID: try recorder.enrolIfNew(keyless: batch.deviceID), time: ledger.time,
        environment: environment)
      var firstForm: String?
      try reply.append(Bytes(#"{"results":["#))
      for (index, entry) in batch.reports.enumerated() {
        let result = try submit(
          entry.report, localID: entry.localID, signer, recorder, db,
          givingHead: reply.size < Self.replyBytes)
        if index == 0 { firstForm = result.formID }
        try reply.append((index == 0 ? [] : Bytes(",")) + result.json.compact)
      }
      try recorder.updateContact(of: signer.deviceID) { contact in
        contact.lastHeard = ledger.time
        contact.appVersion = batch.appVersion
      }
      try recorder.finish()
      let rest = JSONValue.record([
        "minSupportedAppVersion": try db.settings().minSupportedAppVersion,
        "serverSchemaVersion": firstForm.flatMap(recorder.catalog.newest)?.version,
        "cursor": try db.cursor(at: ledger.length), "depotRestored": isRestored,
      ])
      try reply.append(Bytes("],") + rest.line.dropFirst())
      let warning = Warning(
        .depotRestored,
        "An app of \(account.name) has shown a cursor that the ledger lacks, and was told to send its work again."
      )
      return isRestored ? [warning] : []
    }
  }

  private func submit(
    _ entry: Result<KeylessReport, SatchelError>, localID: String?, _ signer: KeylessSigner,
    _ recorder: VerdictRecorder, _ db: DepotReadTransaction, givingHead: Bool
  ) throws -> KeylessResult {
    let written: KeylessSigner.Written
    do {
      written = try signer.write(entry.get())
    } catch is KeylessSigner.Erased {
      return KeylessResult(localID: localID, verdict: .rejected(.reportErased))
    } catch let error as SatchelError
      where [.inputInvalid, .limitExceeded].contains(error.code)
    {
      return KeylessResult(
        localID: localID, verdict: judge(.unreadable(error), given: DepotFacts()))
    }
    let operation = written.operation
    let account = recorder.account
    let verdict = try recorder.record(written.signed)
    var result = KeylessResult(localID: localID, verdict: verdict, formID: operation.formID)
    guard try db.owner(of: operation.reportID) == account else { return result }
    result.reportID = operation.reportID
    let history = try recorder.history(of: operation.reportID)
    if verdict.isAccepted { result.revision = history[operation.id] }
    // A revoked device is told its verdicts and nothing else (R6).
    if verdict.status == .conflict, try recorder.device(signer.deviceID)?.isRevoked == false {
      result.revision = history.head
      if givingHead {
        result.head = try history.head.map { try db.operation(of: $0).operation() }
      }
    }
    return result
  }
}
