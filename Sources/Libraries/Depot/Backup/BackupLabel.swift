import SatchelCore
import SatchelFormat

/// What `backup.json` says. It is the one file of an encrypted backup that can be read.
struct BackupLabel: JSONConvertible {
  struct Encryption: Equatable, JSONConvertible {
    /// The ID of the recovery sheet that opens it.
    let sheet: String
    /// The hash of the keys that it is encrypted to, which names its folder.
    let keys: Digest

    init(sheet: String, keys: Digest) {
      self.sheet = sheet
      self.keys = keys
    }

    init(json: JSONValue) throws { try self.init(sheet: json.get("sheet"), keys: json.get("keys")) }
    var json: JSONValue { .record(["sheet": sheet, "keys": keys]) }
  }

  let depotID: PartyID
  /// Nil until the first backup into the folder has finished.
  var checkpoint: Checkpoint?
  let time: Timestamp
  /// Where the reading again of its photos has come to, in the order of their files' names.
  var lastPhotoRead: Digest?
  var encryption: Encryption?
  /// The hash of the file with its keys, in a backup that 1.1 sealed with a passphrase.
  private(set) var sealedKeys: Digest?

  init(depotID: PartyID, time: Timestamp) {
    self.depotID = depotID
    self.time = time
  }

  init(json: JSONValue) throws {
    try json.refuseIfNewer(tr("The backup"), than: 2)
    try self.init(depotID: json.get("depotId"), time: json.get("time"))
    checkpoint = try json.optional("checkpoint")
    lastPhotoRead = try json.optional("lastPhotoRead")
    encryption = try json.optional("encryption")
    sealedKeys = try json.optional("sealedKeys")
  }

  // Not translated: this goes into a file.
  var json: JSONValue {
    let note =
      encryption == nil
      ? "It holds every report and the depot's secret keys, so keep it locked away."
      : "Every file under encrypted/ opens with `age -d -i` and the identity on the depot's recovery sheet."
    return .record([
      "v": encryption == nil ? 1 : 2, "depotId": depotID, "checkpoint": checkpoint, "time": time,
      "lastPhotoRead": lastPhotoRead, "encryption": encryption,
      "note": "A Satchel depot's backup. \(note) `satchel depot restore` restores it.",
    ])
  }
}
