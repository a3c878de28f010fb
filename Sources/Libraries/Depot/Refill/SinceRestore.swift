/// Tells what people have changed since a restore from what is older, or came back in a refill. What
/// they have changed stays.
struct SinceRestore {
  /// The length up to which the lost ledger is this one.
  let parting: Int
  private let positions: RangeSet<Int>

  init(partingAt parting: Int, _ db: DepotReadTransaction) throws {
    self.parting = parting
    positions = try RangeSet(parting..<db.ledgerLength()).subtracting(db.refillEntries())
  }

  func isOfficeChange(_ position: Int?) -> Bool { position.map(positions.contains) ?? false }
}
