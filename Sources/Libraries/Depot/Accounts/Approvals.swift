import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Enrols a waiting device, and imports its bundles with no second journey (A2).
package struct Approvals {
  let store: DepotStore
  let waitingRoom: WaitingRoom
  let importer: Importer
  let locks: StoreLocks
  let environment: Environment

  /// - Parameter typedAccount: Whose device the person takes it to be.
  package func approve(
    _ fingerprint: String, account typedAccount: String, receiptsTo medium: Path? = nil
  ) throws -> ImportResult {
    try locks.transferring {
      let bundles = try waitingRoom.bundles(of: fingerprint)
      try enrolSender(of: bundles[0], as: typedAccount)
      var result = try importer.importWaiting(bundles, receiptsTo: medium)
      if result.receipts.isEmpty { result.nextStep = .writeReceipts }
      return result
    }
  }

  private func enrolSender(of bundle: WaitingBundle, as typedAccount: String) throws {
    guard bundle.account.matchKey == typedAccount.matchKey else {
      throw SatchelError(
        .inputInvalid,
        tr(
          "That device signs its work as \(bundle.account), not \(typedAccount). Nothing was changed."
        ),
        remedy: .approveAs(account: bundle.account))
    }
    try store.write { db in
      guard try db.device(bundle.signingKey.partyID) == nil else { return }
      try Enroller(db: db, ledger: Ledger(db, environment)).enrol(
        bundle.signingKey, recipient: bundle.recipient, for: bundle.account)
    }
  }
}
