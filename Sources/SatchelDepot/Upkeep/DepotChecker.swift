import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Checks the database, the ledger, every signature and every photo, and lists every fault.
///
/// It holds the transfer lock throughout, so imports wait for it. Other changes do not.
package struct DepotChecker {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let locks: StoreLocks
  let environment: Environment

  package func check() throws -> CheckResult {
    try locks.transferring {
      var result = CheckResult()
      try store.read { db in
        try RecordChecker(db: db, depotKey: identity.signingKey, environment: environment).check(
          &result)
      }
      try result.part("photos", checkPhotos)
      return result
    }
  }

  /// A corrupted photo stops counting as held, so a device that still has it sends it again.
  private func checkPhotos(_ result: inout CheckResult) throws {
    let held = try store.read { try $0.heldPhotos() }
    var lost: [Digest] = []
    try photos.forEachCondition(of: held, reporting: "Checking photos", environment) {
      hash, condition in
      result.photos += 1
      guard let fault = condition.fault else { return }
      result.fault(
        "photo \(hash)", "\(fault). The next receipts ask for it again; a backup may have it too")
      lost.append(hash)
    }
    // Somebody may have copied a whole file back from a backup.
    let mended = try store.read { try $0.unheldPhotos() }.filter {
      photos.condition(of: $0.hash) == .whole
    }
    guard !lost.isEmpty || !mended.isEmpty else { return }
    try store.write { db in
      let holdings = Holdings(db: db, ledger: try Ledger(db, environment))
      try holdings.stopHolding(lost)
      for (account, hash) in mended { try holdings.hold(hash, for: account) }
    }
  }
}
