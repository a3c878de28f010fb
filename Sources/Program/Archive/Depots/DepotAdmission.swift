import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Says whether a shipment's signer speaks for a depot that a person has trusted (H4, K2).
struct DepotAdmission {
  let store: ArchiveStore

  /// The caller must not hold the depot.
  func depot(signing told: DepotKeys) throws -> TrustedDepot {
    try recognise(told)
    guard let depot = try store.read({ try $0.depot(told.id) }) else {
      throw Self.unknown(told, "It is from a depot that this archive does not know.")
    }
    do { _ = try Self.keys(of: depot, following: told) } catch let error as SatchelError
      where error.code == .unknownDepot && depot.keys != nil && depot.isTrusted
    {
      // So that trusting this fingerprint is known to mean this depot.
      try store.holding(depot.id) { known in
        var depot = known
        depot.offered = told.signingKey.fingerprint
        try store.write { _ = try $0.save(depot) }
      }
      throw error
    }
    return depot
  }

  static func keys(of depot: TrustedDepot, following told: DepotKeys) throws -> DepotKeys {
    guard depot.isTrusted else {
      throw unknown(told, "It is from \(depot.name), which this archive no longer trusts.")
    }
    if let keys = depot.keys(following: told) { return keys }
    let fingerprint = told.signingKey.fingerprint
    guard depot.keys != nil else {
      throw unknown(told, "It is from a depot that this archive does not know.")
    }
    guard !depot.hasReplaced(fingerprint), depot.keys?.signingKey != told.signingKey else {
      throw SatchelError(
        .keysReplaced,
        "It is signed with keys that \(depot.name) has replaced, so it was not used.",
        hint:
          "It is an old one, or a thief's. Delete it: the depot ships again all that is not confirmed. If the depot was restored since, it must replace its keys again."
      )
    }
    throw SatchelError(
      .unknownDepot,
      "It says that it is from \(depot.name), with new keys that its recovery sheet has not named.",
      remedy: .trustNewKeys(fingerprint: fingerprint, depot: depot.name))
  }

  /// A depot's ID follows from its first key. One that a person has trusted by a later fingerprint
  /// has stood under a wrong ID until this, its first shipment.
  private func recognise(_ told: DepotKeys) throws {
    let fingerprints = told.all.map(\.fingerprint)
    func standIn(_ db: ArchiveReadTransaction) throws -> TrustedDepot? {
      try db.depots().first {
        $0.id != told.id && $0.keys == nil && $0.isTrusted && fingerprints.contains($0.fingerprint)
      }
    }
    guard try !told.formerKeys.isEmpty && store.read(standIn) != nil else { return }
    try store.database.holding(depot: told.id) {
      try store.write { db in
        let known = try db.depot(told.id)
        guard let standIn = try standIn(db), known?.hasReplaced(standIn.fingerprint) != true else {
          return
        }
        try db.remove(standIn)
        var depot = known ?? TrustedDepot(id: told.id, name: standIn.name, fingerprint: "")
        depot.fingerprint = standIn.fingerprint
        depot.isTrusted = true
        depot.isVouchedAnew = true
        depot.number = try db.save(depot)
        if known == nil { try db.insert(History(depot: depot.number, state: .current)) }
      }
    }
  }

  private static func unknown(_ told: DepotKeys, _ message: String) -> SatchelError {
    SatchelError(
      .unknownDepot, message, remedy: .trustDepot(fingerprint: told.signingKey.fingerprint))
  }
}
