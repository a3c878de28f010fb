import SatchelCore
import SatchelCrypto

/// What a shipment's manifest says. With it the file can be checked alone: its entries, added to
/// `start`, must give `checkpoint`.
package struct ShipmentHeader: Sendable, JSONConvertible {
  /// The depot's, to which the receipt is encrypted.
  package let recipient: AgeRecipient
  /// The right edge of the ledger's tree before the file's first entry.
  package let start: MerkleFrontier
  package let checkpoint: SignedCheckpoint
  /// Of the whole ledger, which tells the archive how much is still to come.
  package let ledgerLength: Int
  /// The number of the last receipt that the depot has applied.
  package let heard: Int
  /// The states of lost ledgers up to which the depot has taken refills.
  package var refilled: [Checkpoint] = []

  package init(
    recipient: AgeRecipient, start: MerkleFrontier, checkpoint: SignedCheckpoint,
    ledgerLength: Int, heard: Int
  ) {
    self.recipient = recipient
    self.start = start
    self.checkpoint = checkpoint
    self.ledgerLength = ledgerLength
    self.heard = heard
  }

  package init(json: JSONValue) throws {
    try self.init(
      recipient: json.get("recipient"), start: json.get("start"),
      checkpoint: json.get("checkpoint"), ledgerLength: json.get("ledgerLength"),
      heard: json.get("heard"))
    refilled = try json.optional("refilled") ?? []
    try Limit.histories.check(refilled.count)
  }

  package var json: JSONValue {
    .record([
      "recipient": recipient, "start": start, "checkpoint": checkpoint,
      "ledgerLength": ledgerLength, "heard": heard,
    ]).adding(.sparse(["refilled": refilled.isEmpty ? nil : refilled]))
  }

  package static func memberName(ofFile hash: Digest) -> String { "files/\(hash)" }
}

extension MerkleFrontier: JSONConvertible {
  package init(json: JSONValue) throws {
    guard let frontier = try Self(length: json.get("length"), roots: json.get("subtrees")) else {
      // Not translated: only an archive reads it.
      throw JSONValue.expected("one subtree for each bit of the length")
    }
    self = frontier
  }

  package var json: JSONValue { .record(["length": length, "subtrees": roots]) }

  package var checkpoint: Checkpoint { Checkpoint(length: length, root: root) }
}
