import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// The stretch of a ledger that a shipment has, shown to lead to the checkpoint that its depot signed.
struct ShippedLedger {
  let start: MerkleFrontier
  private(set) var entries: [LedgerLine] = []
  /// The tree's right edge, wherever the archive keeps one.
  private(set) var edges: [MerkleFrontier] = []

  init(_ lines: [Bytes], after start: MerkleFrontier, leadingTo end: Checkpoint) throws {
    self.start = start
    var frontier = start
    let linesInPart = 1000
    try workInOrder(on: stride(from: 0, to: lines.count, by: linesInPart)) { first in
      try lines.indices[first...].prefix(linesInPart).map { index in
        guard let entry = try? LedgerLine(lines[index], at: start.length + index) else {
          throw SatchelError.damaged("Its ledger entry \(start.length + index) cannot be read.")
        }
        return (entry, MerkleTree.leaf(lines[index]))
      }
    } consume: { part in
      for (entry, leaf) in part {
        entries.append(entry)
        frontier.append(leaf)
        if frontier.length.isMultiple(of: MerkleFrontier.edgeSpacing) { edges.append(frontier) }
      }
    }
    guard frontier.checkpoint == end else {
      throw SatchelError.altered("Its ledger entries do not lead to its checkpoint.")
    }
  }

  var length: Int { start.length + entries.count }

  func entries(from position: Int) -> ArraySlice<LedgerLine> {
    entries.dropFirst(position - start.length)
  }

  /// - Parameter length: From its start to its end.
  func checkpoint(at length: Int) -> Checkpoint {
    var frontier = edges.last { $0.length <= length } ?? start
    for entry in entries(from: frontier.length).prefix(length - frontier.length) {
      frontier.append(MerkleTree.leaf(entry.bytes))
    }
    return frontier.checkpoint
  }
}
