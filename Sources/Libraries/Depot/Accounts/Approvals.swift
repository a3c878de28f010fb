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
      let folder = waitingRoom.folder
      var result = try importer.importHoldingLock(
        under: bundles.map(folder.path),
        options: ImportOptions(receipts: medium.map { .on($0) } ?? .none))
      // One that was refused stays, since it may be the only copy of somebody's work.
      let refused = Set(result.files.filter { $0.status == .refused }.map(\.path))
      try waitingRoom.remove(bundles.filter { !refused.contains(folder.path(of: $0)) })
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
