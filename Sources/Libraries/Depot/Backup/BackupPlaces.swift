import SatchelCore

/// Whether the depot's backups have gone to a disk other than its own.
struct BackupPlaces: JSONConvertible {
  var isLatestOnSameDisk = false
  var hasUsedAnotherDisk = false
  /// The length of the ledger that a whole backup on another disk holds (D9).
  var heldElsewhere = 0

  init() {}

  init(json: JSONValue) throws {
    isLatestOnSameDisk = try json.get("latestOnSameDisk")
    hasUsedAnotherDisk = try json.get("usedAnotherDisk")
    heldElsewhere = try json.optional("heldElsewhere") ?? 0
  }

  var json: JSONValue {
    .record([
      "latestOnSameDisk": isLatestOnSameDisk, "usedAnotherDisk": hasUsedAnotherDisk,
      "heldElsewhere": heldElsewhere,
    ])
  }
}
