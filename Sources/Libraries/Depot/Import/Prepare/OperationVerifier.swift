import SatchelCore
import SatchelCrypto
import SatchelFormat

/// A line with all that can be found out about it without the database.
struct VerifiedLine: Sendable {
  let signed: SignedLine
  let hash: Digest
  let operationID: OperationID?
  let submission: Submission
  let formFit: FormFit
  /// Whether the depot signed it, with a key that it has since replaced.
  var isOfFormerKey = false

  var isTrusted: Bool { if case .trusted = submission { true } else { false } }
}

/// Parses, verifies and checks one account's operations. It is the costly part of judging, and
/// runs on all cores.
struct OperationVerifier: Sendable {
  let account: String
  let signers: Signers
  let catalog: FormCatalog

  func verify(_ signed: SignedLine) -> VerifiedLine {
    let hash = Digest(of: signed.line)
    func result(_ id: OperationID?, _ submission: Submission, _ fit: FormFit = .unsupported)
      -> VerifiedLine
    {
      VerifiedLine(
        signed: signed, hash: hash, operationID: id, submission: submission, formFit: fit)
    }
    var operation: ReportOperation
    do { operation = try forTheRecord { try ReportOperation(line: signed.line) } } catch {
      return result(nil, .unreadable(SatchelError(error)))
    }
    guard operation.author.account.isSameAccount(as: account),
      let signer = signers.signer(of: operation, checking: signed, hash: hash)
    else { return result(operation.id, .untrusted) }
    operation.author.account = account
    var line = result(operation.id, .trusted(operation, hash: hash), catalog.fit(of: operation))
    line.isOfFormerKey = signers.depot.formerKeys.contains(signer.key)
    return line
  }

  /// Whether what `earlier` found trustworthy holds for this one too. Signers are only ever added.
  func confirms(_ earlier: OperationVerifier) -> Bool {
    account.isIdentical(with: earlier.account) && catalog.hasSameVersions(as: earlier.catalog)
  }

}

extension OperationVerifier {
  /// - Parameter sender: The key of a device of the account, which may not be enrolled yet.
  init(
    for account: String, with sender: PublicKey, _ db: DepotReadTransaction, depot: DepotIdentity
  ) throws {
    var signers = try db.signers(depot: depot.publicKeys(db), of: account)
    signers.enrol(sender.partyID, for: account, key: sender)
    self.init(account: account, signers: signers, catalog: try db.catalog())
  }
}
