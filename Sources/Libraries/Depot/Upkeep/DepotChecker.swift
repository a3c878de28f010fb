import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Checks the database, the ledger, every signature and every photo, and lists every fault.
///
/// Imports and other changes go on beside it.
package struct DepotChecker {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage

  let environment: Environment

  /// When a check of everything last found no fault.
  package func lastClean() throws -> Timestamp? { try store.read { try $0.lastCheckTime() } }

  package func check(_ scope: CheckScope = .everything) throws -> CheckResult {
    var result = CheckResult()
    let (verified, length) = try store.read { db in
      let checker = RecordChecker(
        db: db, depot: try identity.publicKeys(db), scope: scope, environment: environment)
      return (try checker.check(&result), try? db.ledgerLength())
    }
    try result.part("photos") { try checkPhotos(scope, &$0) }
    guard result.faults.isEmpty, let length else { return result }
    // This only spares later checks some work, so a disk that is full does not fail this one.
    try? store.write { db in
      try db.save(verified: verified)
      try db.save(photosCheckedUpTo: length)
      if scope == .everything { try db.save(lastCheck: environment.now()) }
    }
    return result
  }

  /// A corrupted photo stops counting as held, so a device that still has it sends it again.
  private func checkPhotos(_ scope: CheckScope, _ result: inout CheckResult) throws {
    let held = try store.read {
      try $0.heldPhotos(since: scope == .everything ? 0 : $0.photosCheckedUpTo())
    }
    var lost: [Digest] = []
    try photos.forEachCondition(of: held, reporting: tr("Checking photos"), environment) {
      hash, condition in
      result.photos += 1
      guard let fault = condition.fault else { return }
      result.fault(
        tr("photo \(hash)"),
        tr("\(fault). The next receipts ask for it again; a backup may have it too"))
      lost.append(hash)
    }
    // Somebody may have copied a whole file back from a backup.
    let mended = try store.read { try $0.unheldPhotos() }.filter {
      photos.condition(of: $0.hash) == .whole
    }
    // An import may have mended one meanwhile. One that does so later will hold it again itself.
    lost.removeAll { photos.condition(of: $0) == .whole }
    guard !lost.isEmpty || !mended.isEmpty else { return }
    try store.write { db in
      let holdings = Holdings(db: db, ledger: try Ledger(db, environment))
      try holdings.stopHolding(lost)
      for (account, hash) in mended { try holdings.hold(hash, for: account) }
    }
  }
}
