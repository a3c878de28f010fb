/// One operation in a report's history, with where it stands.
package struct HistoryItem: Sendable, JSONRepresentable {
  package let operation: ReportOperation
  /// Nil on a device until a receipt brings it.
  package let verdict: Verdict?
  package let isOpen: Bool
  package let decision: Decision?

  package init(operation: ReportOperation, verdict: Verdict?, isOpen: Bool, decision: Decision?) {
    (self.operation, self.verdict, self.isOpen, self.decision) = (
      operation, verdict, isOpen, decision
    )
  }

  /// Who signed it, in words that follow "signed by".
  package var signer: String {
    if let keyless = operation.keyless {
      return "the depot, for the app \(keyless.deviceId), which has no keys"
    }
    return operation.isSignedByDepot ? "the depot" : "device \(operation.author.deviceId.short)"
  }

  package var json: JSONValue {
    .record([
      "operationId": operation.id, "kind": operation.kind, "status": verdict?.status,
      "code": verdict?.code,
      "revision": verdict?.revision, "open": isOpen, "faults": verdict?.faults ?? [],
      "decision": decision,
      "by": operation.author.by, "deviceId": operation.author.deviceId,
      "signedByDepot": operation.isSignedByDepot, "keyless": operation.keyless,
      "deviceTime": operation.author.time, "baseOperation": operation.base?.id,
      "schemaVersion": operation.schemaVersion, "payload": operation.payload,
      "photos": operation.photos,
    ])
  }
}
