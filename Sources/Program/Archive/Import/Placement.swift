import SatchelCore
import SatchelFormat

/// How a shipment's ledger stands to the histories that the archive holds of its depot (H4, H7).
enum Placement {
  /// It continues that history, or only repeats it.
  case within(History)
  /// It has the same entries as that history before this position, and another there.
  case forks(from: History, at: Int)
  /// It begins beyond the end of every history.
  case early
  /// It differs from them all before its own start, so the archive cannot tell where.
  case stray

  init(of shipped: ShippedLedger, among histories: [History], _ db: ArchiveReadTransaction) throws {
    let start = shipped.start.checkpoint
    // The current one is preferred, and then the longest.
    let related = try histories.filter { try db.ledger(of: $0, has: start) }
      .sorted { $0.state == .current && $1.state != .current }
    var shared: [(history: History, length: Int)] = []
    for history in related {
      shared.append((history, try Self.sharedLength(of: shipped, and: history, db)))
    }
    guard let longest = shared.map(\.length).max() else {
      // A shorter history, of which the shipment says nothing, may be the one that it continues.
      let isRefuted = histories.allSatisfy { $0.length >= start.length || $0.state == .setAside }
      self = isRefuted ? .stray : .early
      return
    }
    let closest = shared.filter { $0.length == longest }.map(\.history)
    if let history = closest.first(where: { longest == min($0.length, shipped.length) }) {
      self = .within(history)
    } else {
      self = .forks(from: closest[0], at: longest)
    }
  }

  /// Up to which length the two have the same entries, given that they do before the shipment's start.
  private static func sharedLength(
    of shipped: ShippedLedger, and history: History, _ db: ArchiveReadTransaction
  ) throws -> Int {
    let overlap = shipped.start.length..<min(history.length, shipped.length)
    if try db.ledger(of: history, has: shipped.checkpoint(at: overlap.upperBound)) {
      return overlap.upperBound
    }
    let pairs = zip(try db.lines(of: history, at: overlap), shipped.entries)
    return overlap.lowerBound + pairs.prefix { $0 == $1.bytes }.count { _ in true }
  }
}
