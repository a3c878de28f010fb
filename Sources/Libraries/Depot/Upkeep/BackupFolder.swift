import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// A backup on some disk. It is laid out as a store, but its database has another name, so that
/// nobody can work in it by mistake.
struct BackupFolder {
  /// What `backup.json` says.
  struct Label: JSONConvertible {
    let depotID: PartyID
    /// Nil until the first backup into the folder has finished.
    let checkpoint: Checkpoint?
    let time: Timestamp
    /// Where the reading again of its photos has come to, in the order of their hashes.
    let lastPhotoRead: Digest?
    /// The hash of the file with its keys, if they are sealed. Damage then shows with no passphrase.
    var sealedKeys: Digest?

    init(depotID: PartyID, checkpoint: Checkpoint?, time: Timestamp, lastPhotoRead: Digest? = nil) {
      self.depotID = depotID
      self.checkpoint = checkpoint
      self.time = time
      self.lastPhotoRead = lastPhotoRead
    }

    init(json: JSONValue) throws {
      try json.refuseIfNewer(tr("The backup"))
      try self.init(
        depotID: json.get("depotId"), checkpoint: json.optional("checkpoint"),
        time: json.get("time"), lastPhotoRead: json.optional("lastPhotoRead"))
      sealedKeys = try json.optional("sealedKeys")
    }

    // Not translated: this goes into a file.
    var json: JSONValue {
      .record([
        "v": 1, "depotId": depotID, "checkpoint": checkpoint, "time": time,
        "lastPhotoRead": lastPhotoRead, "sealedKeys": sealedKeys,
        "note":
          "A Satchel depot's backup. It holds every report and the depot's secret keys, so keep it locked away. `satchel depot restore` restores it.",
      ])
    }
  }

  let path: Path
  let environment: Environment

  var database: Path { path / "backup.sqlite" }
  var photos: PhotoFolder { PhotoFolder(ofStoreIn: path, environment) }
  var waitingFolder: WaitingFolder { WaitingFolder(inStore: path, environment) }
  /// Where photos wait on their way in.
  var scratchFolder: Path { path / "tmp" }
  private var labelFile: Path { path / "backup.json" }

  func label() throws -> Label? {
    guard environment.files.exists(labelFile) else { return nil }
    return try locatingErrors(in: "\(labelFile)") {
      try Label(json: JSONValue(parsing: environment.files.read(labelFile)))
    }
  }

  func save(_ label: Label) throws {
    try environment.writeWhole(label.json.pretty, to: labelFile, replacing: true)
  }
}
