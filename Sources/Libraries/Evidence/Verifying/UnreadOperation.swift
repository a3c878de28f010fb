import SatchelCore
import SatchelCrypto
import SatchelFormat

/// An operation that is signed by whoever it should be. Its answers are left out.
struct ReadOperation: Sendable {
  let operation: ReportOperation
  let hash: Digest
}

/// An operation's two files in a package, and the IDs that they lie under.
struct UnreadOperation: Sendable {
  let id: OperationID
  let report: ReportID
  let line: Bytes
  let signature: Bytes

  var size: Int { line.count + signature.count }

  func read(_ signers: Signers) throws -> ReadOperation {
    var operation = try ReportOperation(line: line)
    let hash = Digest(of: line)
    let author = operation.author
    guard operation.id == id, operation.reportID == report, author.depotID == signers.depot.id
    else {
      throw Verifier.fault(tr("it belongs elsewhere"))
    }
    // An app with no keys is enrolled too, and its enrolment shows whether it was revoked.
    let isKnown = author.deviceID == signers.depot.id || signers.devices[author.deviceID] != nil
    guard isKnown,
      let signer = signers.signer(of: operation, signature: Signature(armoured: signature))
    else {
      throw Verifier.fault(tr("the ledger does not show its signer enrolled for its account"))
    }
    try Verifier.check(signature, on: line, hash: hash, by: signer.key, as: .operation)
    operation.payload = .null
    return ReadOperation(operation: operation, hash: hash)
  }
}
