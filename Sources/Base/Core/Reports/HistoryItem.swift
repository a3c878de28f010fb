/// One operation in a report's history, with where it stands.
public struct HistoryItem: Identifiable, Sendable, JSONRepresentable {
  package let operation: ReportOperation
  /// Nil on a device until a receipt brings it.
  package let verdict: Verdict?
  /// Whether it is not accepted, and nobody has yet built on it, given it up or decided on it.
  public let isOpen: Bool
  /// What a person at the depot has ruled on it, if anyone has.
  public let decision: Decision?

  package init(operation: ReportOperation, verdict: Verdict?, isOpen: Bool, decision: Decision?) {
    self.operation = operation
    self.verdict = verdict
    self.isOpen = isOpen
    self.decision = decision
  }

  /// The operation's ID.
  public var id: OperationID { operation.id }
  /// The name of the person who made it.
  public var author: String { operation.author.by }
  /// When it was made, by its signer's clock.
  public var time: Timestamp { operation.author.time }
  /// Why a person at the depot amended the report, if they said.
  public var reason: String? { operation.reason }
  /// All the report's answers, as they were signed.
  public var payload: JSONValue { operation.payload }
  /// All the report's photos in this version.
  public var photos: [Photo] { operation.photos.withoutSubmission }
  /// Whether it only gives up its device's proposals. It then has no answers or photos.
  public var isConcede: Bool { operation.kind == .concede }
  /// The depot's answer. It is nil on a device until a receipt brings it.
  public var status: VerdictStatus? { verdict?.status }
  /// Why it was not accepted.
  public var code: ErrorCode? { verdict?.code }
  /// The revision that it became.
  public var revision: Int? { verdict?.revision }
  /// Whether the depot signed it, for a person there or for an app with no keys.
  public var isSignedByDepot: Bool { operation.isSignedByDepot }

  package var waitsForDecision: Bool { verdict?.waitsForDecision(isOpen: isOpen) ?? false }

  /// Who signed it, in words that follow "signed by".
  package var signer: String {
    if let keyless = operation.keyless {
      return tr("the depot, for the app \(keyless.deviceID), which has no keys")
    }
    guard !operation.isSignedByDepot else { return tr("the depot") }
    return tr("device \(operation.author.deviceID.short)")
      + (operation.submission.map { tr(", for \($0.sender)") } ?? "")
  }

  package var json: JSONValue {
    .record([
      "operationId": operation.id, "kind": operation.kind, "status": verdict?.status,
      "code": verdict?.code,
      "revision": verdict?.revision, "open": isOpen, "faults": verdict?.faults ?? [],
      "decision": decision,
      "by": operation.author.by, "deviceId": operation.author.deviceID,
      "signedByDepot": operation.isSignedByDepot, "keyless": operation.keyless,
      "deviceTime": operation.author.time, "baseOperation": operation.base?.id,
      "schemaVersion": operation.schemaVersion, "payload": operation.payload,
      "photos": photos, "submission": operation.submission, "reason": reason,
    ])
  }
}
