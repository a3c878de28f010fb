import SatchelCore

/// What a receipt's manifest says, beside its pages.
package struct ReceiptHeader: Sendable {
  package var checkpoint: SignedCheckpoint
  /// A device applies the receipt only if its own checkpoint is one of these (R3).
  package var follows: [Checkpoint] = []
  /// Returned checkpoints that the ledger lacks. If there are any, this is a full refresh (R7).
  package var lost: [Checkpoint] = []
  /// The IDs of the bundles that it answers.
  package var answers: [Digest] = []
  package var minSupportedAppVersion: AppVersion
  package var depotTime: Timestamp
  package var isRevoked = false
  package var role: Role
  /// Another disk or a head office holds everything up to this length of the ledger (D9).
  package var heldElsewhere = 0
  /// Whether news was left out for lack of room (R8).
  package var isShortened = false

  package init(
    checkpoint: SignedCheckpoint, minSupportedAppVersion: AppVersion, depotTime: Timestamp,
    role: Role
  ) {
    self.checkpoint = checkpoint
    self.minSupportedAppVersion = minSupportedAppVersion
    self.depotTime = depotTime
    self.role = role
  }
}

extension ReceiptHeader: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      checkpoint: json.get("checkpoint"),
      minSupportedAppVersion: json.get("minSupportedAppVersion"),
      depotTime: json.get("depotTime"), role: json.get("role"))
    follows = try json.get("follows")
    lost = try json.get("lost")
    answers = try json.get("answers")
    isRevoked = try json.get("revoked")
    heldElsewhere = try json.optional("heldElsewhere") ?? 0
    isShortened = try json.optional("shortened") ?? false
  }

  package var json: JSONValue {
    .record([
      "checkpoint": checkpoint, "follows": follows, "lost": lost, "answers": answers,
      "minSupportedAppVersion": minSupportedAppVersion, "depotTime": depotTime,
      "revoked": isRevoked,
      "role": role, "heldElsewhere": heldElsewhere, "shortened": isShortened,
    ])
  }
}
