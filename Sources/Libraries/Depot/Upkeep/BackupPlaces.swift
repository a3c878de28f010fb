import SatchelCore

/// Whether the depot's backups have gone to a disk other than its own.
struct BackupPlaces: JSONConvertible {
  var isLatestOnSameDisk = false
  var hasUsedAnotherDisk = false

  init() {}

  init(json: JSONValue) throws {
    isLatestOnSameDisk = try json.get("latestOnSameDisk")
    hasUsedAnotherDisk = try json.get("usedAnotherDisk")
  }

  var json: JSONValue {
    .record(["latestOnSameDisk": isLatestOnSameDisk, "usedAnotherDisk": hasUsedAnotherDisk])
  }
}
