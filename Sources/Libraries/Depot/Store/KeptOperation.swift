import SatchelCore
import SatchelCrypto
import SatchelFormat

/// An operation that the depot keeps.
struct KeptOperation: Sendable {
  let number: Int
  let id: OperationID
  let reportID: ReportID
  let hash: Digest
  let line: StoredLine
  let signature: Signature
  var verdict: Verdict
  var isOpen: Bool
  /// The report's revision when this was judged, or when a person last looked at it (C3).
  var shownHead: Int
  /// The line whose hash is in the ledger, if a person has decided.
  let decision: StoredLine?
  /// The positions of its verdicts and decision in the ledger.
  var entries: [Int]
  let received: Timestamp
  /// As the depot spells it, which the line need not.
  let account: String

  var waitsForDecision: Bool { verdict.waitsForDecision(isOpen: isOpen) }

  var name: String { tr("the operation \(id) of the report \(reportID)") }

  func signed() throws -> SignedLine {
    SignedLine(line: try line.checked(as: name), signature: signature)
  }

  func operation() throws -> ReportOperation {
    var operation = try ReportOperation(line: signed().line)
    operation.author.account = account
    return operation
  }

  func decisionLine() throws -> Bytes? { try decision?.checked(as: tr("the decision on \(name)")) }

  func historyItem() throws -> HistoryItem {
    HistoryItem(
      operation: try operation(), verdict: verdict, isOpen: isOpen,
      decision: try decisionLine().map { try Decision(json: JSONValue(parsing: $0)) })
  }
}
