import SatchelCore
import SatchelPlatform

extension DepotEngine {
  /// Past this, a reply leaves heads' answers out, or a small request could ask for a gigabyte.
  private static let replyBytes = 16_000_000

  /// Judges the reports of an app with no keys, in one transaction, and writes the reply. That is
  /// true only if this returns.
  @discardableResult
  package func hear(_ batch: KeylessBatch, from account: Account, reply: Spool) throws -> [Warning]
  {
    try store.change { ledger in
      let isRestored = try batch.cursor.map { try store.position(ofCursor: $0) == nil } ?? false
      let hearing = try Hearing(self, account: account.name, ledger)
      let scribe = try Scribe(self, hearing, account: account, batch, time: ledger.time)
      var firstForm: String?
      try reply.append(Bytes(#"{"results":["#))
      for (index, entry) in batch.reports.enumerated() {
        let result = try hear(
          entry.report, localID: entry.localID, scribe, hearing,
          givingHead: reply.size < Self.replyBytes)
        if index == 0 { firstForm = result.formID }
        try reply.append((index == 0 ? [] : Bytes(",")) + result.json.compact)
      }
      hearing.devices[scribe.deviceID]?.contact.lastHeard = ledger.time
      hearing.devices[scribe.deviceID]?.contact.appVersion = batch.appVersion
      try hearing.finish()
      let rest = JSONValue.record([
        "minSupportedAppVersion": try store.settings().minSupportedAppVersion,
        "serverSchemaVersion": firstForm.flatMap(hearing.examiner.catalog.newest)?.version,
        "cursor": try store.cursor(at: ledger.length), "depotRestored": isRestored,
      ])
      try reply.append(Bytes("],") + rest.line.dropFirst())
      let warning = Warning(
        .depotRestored,
        "An app of \(account.name) has shown a cursor that the ledger lacks, and was told to send its work again."
      )
      return isRestored ? [warning] : []
    }
  }

  private func hear(
    _ entry: Result<KeylessReport, SatchelError>, localID: String?, _ scribe: Scribe,
    _ hearing: Hearing, givingHead: Bool
  ) throws -> KeylessResult {
    let written: Scribe.Written
    do { written = try scribe.write(entry.get()) } catch let error as SatchelError
      where [.inputInvalid, .limitExceeded].contains(error.code)
    {
      return KeylessResult(
        localID: localID, verdict: judge(.unreadable(error), given: DepotFacts()))
    }
    let operation = written.operation
    let account = hearing.examiner.account
    let verdict = try hearing.hear(hearing.examiner.examine(written.signed), from: nil).verdict
    var result = KeylessResult(localID: localID, verdict: verdict, formID: operation.formID)
    guard try store.owner(of: operation.reportID) == account else { return result }
    result.reportID = operation.reportID
    let history = try store.history(of: operation.reportID, account: account)
    if verdict.isAccepted { result.revision = history.entries.last { $0.id == operation.id } }
    // A revoked device is told its verdicts and nothing else (R6).
    if verdict.status == .conflict, hearing.devices[scribe.deviceID]?.isRevoked == false {
      result.revision = history.head
      if givingHead {
        result.head = try history.head.map { try store.operation(of: $0).operation() }
      }
    }
    return result
  }
}
