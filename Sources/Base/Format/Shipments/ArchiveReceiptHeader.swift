import SatchelCore

/// What the manifest of an archive's receipt says.
package struct ArchiveReceiptHeader: Sendable, JSONConvertible {
  /// What the archive holds of one of the depot's histories. There is more than one only after a restore.
  package struct Holding: Sendable, JSONConvertible {
    /// It holds the ledger up to the first. The others are ever shorter, for a depot that has been
    /// restored and lacks the first.
    package let checkpoints: [Checkpoint]
    /// The positions of the entries that name something which it lacks, ascending.
    package let wanted: [Int]
    /// Whether it is out of the archive's tables, until a person accepts it.
    package let isKeptApart: Bool

    package init(checkpoints: [Checkpoint], wanted: [Int], isKeptApart: Bool) {
      self.checkpoints = checkpoints
      self.wanted = wanted
      self.isKeptApart = isKeptApart
    }

    package init(json: JSONValue) throws {
      try self.init(
        checkpoints: json.get("checkpoints"), wanted: json.get("wanted"),
        isKeptApart: json.get("keptApart"))
    }

    package var json: JSONValue {
      .record(["checkpoints": checkpoints, "wanted": wanted, "keptApart": isKeptApart])
    }
  }

  /// Above that of every earlier receipt, and above any that the depot says it has heard. So it
  /// orders receipts even from an archive that has been restored.
  package let number: Int
  package let histories: [Holding]
  /// The names of the shipments that it has no more use for.
  package let answers: [String]
  package let archiveTime: Timestamp
  /// Whether what it has erased may still lie on its disks. Nil from a release that did not say.
  package var owesErasure: Bool?
  /// How many entries of lost ledgers it has still to give back.
  package var lostEntries = 0

  package init(number: Int, histories: [Holding], answers: [String], archiveTime: Timestamp) {
    self.number = number
    self.histories = histories
    self.answers = answers
    self.archiveTime = archiveTime
  }

  package init(json: JSONValue) throws {
    try self.init(
      number: json.get("number"), histories: json.get("histories"), answers: json.get("answers"),
      archiveTime: json.get("archiveTime"))
    owesErasure = try json.optional("owesErasure")
    lostEntries = try json.optional("lostEntries") ?? 0
  }

  package var json: JSONValue {
    .record([
      "number": number, "histories": histories, "answers": answers, "archiveTime": archiveTime,
      "owesErasure": owesErasure, "lostEntries": lostEntries,
    ])
  }
}
