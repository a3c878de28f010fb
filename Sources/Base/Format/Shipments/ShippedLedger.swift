import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// The stretch of a ledger that a shipment has, shown to lead to the checkpoint that its depot signed.
package struct ShippedLedger {
  package let start: MerkleFrontier
  let end: MerkleFrontier
  package let entries: [LedgerLine]
  /// The tree's right edge, wherever the archive keeps one.
  package let edges: [MerkleFrontier]

  package init(_ lines: [Bytes], after start: MerkleFrontier, leadingTo end: Checkpoint) throws {
    self.start = start
    var frontier = start
    var entries: [LedgerLine] = []
    var edges: [MerkleFrontier] = []
    let linesInPart = 1000
    try workInOrder(on: stride(from: 0, to: lines.count, by: linesInPart)) { first in
      try lines.indices[first...].prefix(linesInPart).map { index in
        guard let entry = try? LedgerLine(lines[index], at: start.length + index) else {
          throw SatchelError.damaged(tr("Its ledger entry \(start.length + index) cannot be read."))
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
      throw SatchelError.altered(tr("Its ledger entries do not lead to its checkpoint."))
    }
    (self.entries, self.edges, self.end) = (entries, edges, frontier)
  }

  package var length: Int { start.length + entries.count }

  package func entries(from position: Int) -> ArraySlice<LedgerLine> {
    entries.dropFirst(position - start.length)
  }

  /// - Parameter length: From its start to its end.
  package func checkpoint(at length: Int) -> Checkpoint {
    var frontier = edges.last { $0.length <= length } ?? start
    for entry in entries(from: frontier.length).prefix(length - frontier.length) {
      frontier.append(MerkleTree.leaf(entry.bytes))
    }
    return frontier.checkpoint
  }
}

extension MerkleFrontier {
  /// An archive keeps the tree's right edge at each multiple of this length.
  package static let edgeSpacing = 256
}
