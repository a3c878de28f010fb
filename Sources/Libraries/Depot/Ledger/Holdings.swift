import SatchelCore

/// Records which photos the depot holds for which account (V13).
struct Holdings {
  let db: DepotWriteTransaction
  let ledger: Ledger

  /// The photo must be durable already. Returns whether it is new to the account.
  @discardableResult
  func hold(_ hash: Digest, for account: String) throws -> Bool {
    let isNew = try !db.holds(hash, for: account)
    let position = ledger.length
    if isNew { try ledger.append(.photoHeld(hash, account: account)) }
    try db.hold(hash, for: account, changed: position)
    return isNew
  }

  /// Devices that still have these photos will send them again. The files stay until whole copies
  /// replace them: most of a corrupted photo is better than none.
  func stopHolding(_ lost: [Digest]) throws {
    guard !lost.isEmpty else { return }
    for hash in lost { try db.stopHolding(hash, changed: ledger.append(.photoLost(hash))) }
    try db.recountMissingPhotos()
  }
}
