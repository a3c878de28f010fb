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

    init(depotID: PartyID, checkpoint: Checkpoint?, time: Timestamp) {
      self.depotID = depotID
      self.checkpoint = checkpoint
      self.time = time
    }

    init(json: JSONValue) throws {
      try json.refuseIfNewer("It")
      try self.init(
        depotID: json.get("depotId"), checkpoint: json.optional("checkpoint"),
        time: json.get("time"))
    }

    var json: JSONValue {
      .record([
        "v": 1, "depotId": depotID, "checkpoint": checkpoint, "time": time,
        "note":
          "A Satchel depot's backup. It holds the depot's secret keys, so keep it locked away. `satchel depot restore` restores it.",
      ])
    }
  }

  let path: Path
  let environment: Environment

  var database: Path { path / "backup.sqlite" }
  var photos: PhotoStore { PhotoStore(ofStoreIn: path, environment) }
  var waitingFolder: Path { path / "waiting" }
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

extension Environment {
  /// Copies photos on all cores, and returns those that are not what their names say.
  func copyPhotos(_ hashes: [Digest], from source: PhotoStore, to destination: PhotoStore) throws
    -> [Digest]
  {
    var faulty: [Digest] = []
    var done = 0
    // In parts, so that a run that is stopped has not been for nothing.
    for start in stride(from: 0, to: hashes.count, by: 2000) {
      try destination.withBatch { batch in
        try workInOrder(on: hashes[start...].prefix(2000)) { hash -> Digest? in
          do {
            return try batch.stage(source.open(hash), expecting: hash) == hash ? nil : hash
          } catch {
            // Was it the reading that failed, or the writing?
            if source.condition(of: hash) == .whole { throw error }
            return hash
          }
        } consume: { hash in
          if let hash { faulty.append(hash) }
          done += 1
          try report(
            ProgressEvent("Copying photos", done: done, of: hashes.count, countsBytes: false))
        }
        try batch.commit()
      }
    }
    return faulty
  }

  /// Copies the waiting bundles that `destination` lacks whole, and returns why any could not be.
  func copyWaitingBundles(_ bundles: [Path], to destination: Path) throws -> [FieldFault] {
    guard !bundles.isEmpty else { return [] }
    try files.makeFolders(destination, isPrivate: true)
    return try staging(in: destination) { staging in
      try bundles.compactMap { path in
        let copy = destination / path.name
        guard try damage(to: copy) != nil else { return nil }
        if let damage = try damage(to: path) {
          return FieldFault("waiting bundle \(path.name)", damage)
        }
        try staging.publish(copy, replacing: true, isPrivate: true) {
          try files.open(path).stream(to: $0)
        }
        return nil
      }
    }
  }

  /// Why a file is not what its name promises, or nil if it is.
  private func damage(to path: Path) throws -> String? {
    do {
      return try Medium.matchesName(path, self) == false ? "it is damaged or unreadable" : nil
    } catch let error as SatchelError where error.code != .cancelled {
      return error.message
    }
  }
}
