import SatchelCore
import SatchelCrypto

/// What a refill's manifest says. Its entries, added to `start`, give `end`. That and `rest` give a
/// checkpoint that the depot itself once signed, so each part can be checked alone.
package struct RefillHeader: Sendable, JSONConvertible {
  private static let noteName = "satchel-refill"

  package let start: MerkleFrontier
  package let end: Checkpoint
  /// The roots of the complete subtrees from `end` to the end of the lost ledger.
  private let rest: [Digest]
  package let checkpoint: SignedCheckpoint

  package init(of load: ShipmentLoad, in tree: MerkleTree, signed: SignedCheckpoint) throws {
    start = load.start
    end = load.end.checkpoint
    rest = try tree.cover(end.length..<signed.checkpoint.length)
    checkpoint = signed
  }

  package init(json: JSONValue) throws {
    start = try json.get("start")
    end = try json.get("end")
    rest = try json.get("rest")
    checkpoint = try json.get("checkpoint")
    guard start.length < end.length, end.length <= checkpoint.checkpoint.length else {
      throw SatchelError.invalid(tr("Its ledger entries do not lead to its checkpoint."))
    }
  }

  package var json: JSONValue {
    .record(["start": start, "end": end, "rest": rest, "checkpoint": checkpoint])
  }

  /// Whether these entries are part of the ledger that was signed.
  package func proves(_ shipped: ShippedLedger) -> Bool {
    var frontier = shipped.end
    let subtrees = MerkleTree.subtrees(covering: frontier.length..<checkpoint.checkpoint.length)
    guard subtrees.count == rest.count else { return false }
    for (subtree, root) in zip(subtrees, rest) { frontier.append(root, level: subtree.level) }
    return frontier.checkpoint == checkpoint.checkpoint
  }

  /// Neither the archive nor the depot can open a refill, and both must know their own.
  package static func note(for depot: PartyID) -> AgeNote {
    AgeNote(name: noteName, value: tag(of: depot))
  }

  /// Nil if the file does not say whose it is.
  package static func isFor(_ depot: PartyID, _ file: any ByteSource) -> Bool? {
    AgeNote.value(named: noteName, in: file).map { $0 == tag(of: depot) }
  }

  private static func tag(of depot: PartyID) -> String {
    Digest(of: Bytes(noteName) + depot.bytes).short
  }
}
