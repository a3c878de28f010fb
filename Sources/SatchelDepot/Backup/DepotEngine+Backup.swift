import SatchelCore
import SatchelFormat
import SatchelStorage

/// What came of a backup.
public struct BackupResult: Sendable, JSONRepresentable {
  package let path: Path
  package let checkpoint: Checkpoint
  package let photos: Int
  package let photosCopied: Int
  /// What is damaged at the depot, and so is not whole in the backup.
  public let warnings: [Warning]

  package var json: JSONValue {
    .record([
      "path": path, "checkpoint": checkpoint, "photos": photos, "photosCopied": photosCopied,
      "holdsKeys": true, "warnings": warnings,
    ])
  }
}

extension DepotEngine {
  /// Copies one consistent state of the depot, keys included, while imports go on. An earlier
  /// backup in the folder stays whole until the new one is.
  package func backUp(to path: Path) throws -> BackupResult {
    try store.base.holdingLock("backup") {
      let (files, backup) = (environment.files, BackupFolder(path: path, environment: environment))
      try prepare(backup)
      let copy = path / "tmp" / "database"
      defer { try? files.removeTree(copy.folder) }
      var records = CheckResult()
      let (checkpoint, held) = try store.read {
        // Reading first pins the state that is then copied.
        let state = (try store.checkpoint(), try store.heldPhotos())
        try checkRecords(&records)
        guard records.faults.isEmpty || !files.exists(backup.database) else {
          throw SatchelError(
            .storeDamaged,
            "The depot's database is damaged, so it was not copied over the backup in \(path).",
            hint: "Keep that backup: it may have the only whole copy. Back up to a new folder.",
            faults: records.faults)
        }
        try store.base.copyDatabase(to: copy)
        return state
      }
      // The backup's own copies are read too, so that one that has rotted is replaced in time.
      var (new, done) = ([Digest](), 0)
      try workInOrder(on: held) {
        ($0, backup.photos.condition(of: $0))
      } consume: { hash, condition in
        if condition != .whole { new.append(hash) }
        done += 1
        try environment.report(
          ProgressEvent(
            "Checking the backup's photos", done: done, of: held.count, countsBytes: false))
      }
      let rotted = try environment.copyPhotos(new, from: photos, to: backup.photos)
      try environment.copyNewFiles(from: waitingFolder, to: path / waitingFolder.name)
      try keys.save(inStore: path, environment)
      try files.flush([copy])
      try files.rename(copy, to: backup.database, replacing: true)
      try files.flush([path])
      try backup.save(
        BackupFolder.Label(depotID: id, checkpoint: checkpoint, time: environment.now()))
      // Devices must hear of a rotted photo no later than of the backup, or they would let go of it.
      try stopHolding(rotted)
      try store.change { ledger in
        try ledger.append(.backup, ["length": checkpoint.length, "root": checkpoint.root])
        // Devices must not count on a copy of damaged records.
        if records.faults.isEmpty {
          try store.save(ReceiptHeader.Backup(length: checkpoint.length, time: ledger.time))
        }
      }
      let warnings =
        records.faults.map { Warning(.storeDamaged, "It was copied as it is: \($0).") }
        + rotted.map {
          Warning(
            .photoUnreadable,
            "The photo \($0) has rotted at the depot, and was not copied. The next receipts ask for it again."
          )
        }
      return BackupResult(
        path: path, checkpoint: checkpoint, photos: held.count,
        photosCopied: new.count - rotted.count, warnings: warnings)
    }
  }

  /// Makes a store from a backup, after checking all of it. It never overwrites a store.
  ///
  /// - Parameter despiteFaults: Restores a damaged backup all the same.
  package static func restore(
    from path: Path, to folder: Path, despiteFaults: Bool = false,
    environment: Environment = Environment()
  ) throws -> (depot: DepotEngine, check: CheckResult) {
    let (files, backup) = (environment.files, BackupFolder(path: path, environment: environment))
    guard let label = try backup.label(), let expected = label.checkpoint else {
      throw SatchelError(
        .notFound, "\(path) holds no finished backup.",
        hint: "Name the folder that `satchel depot backup` wrote.")
    }
    var result = CheckResult()
    try Store.create(in: folder, as: .depot, environment) {
      try KeyPair(inStore: path, files).save(inStore: folder, environment)
      try environment.writeWhole(folder / Store.Kind.depot.databaseName) {
        try files.open(backup.database).stream(to: $0)
      }
      try environment.copyNewFiles(from: path / "waiting", to: folder / "waiting")
      var hashes: [Digest] = []
      try backup.photos.forEachHash { hashes.append($0) }
      _ = try environment.copyPhotos(
        hashes, from: backup.photos, to: PhotoStore(ofStoreIn: folder, environment))
    } fill: { base in
      let depot = try DepotEngine(base)
      let state = try depot.store.checkpoint()
      result = try depot.check()
      if try !depot.store.ledgerHas(expected) {
        result.fault("ledger", "it is not the one that was backed up")
      }
      guard result.faults.isEmpty || despiteFaults else {
        throw SatchelError(
          .storeDamaged, "The backup in \(path) is damaged, so nothing was restored.",
          hint: "Use another backup. If this is the only one, add --despite-faults.",
          faults: result.faults)
      }
      try depot.store.change { ledger in
        try ledger.append(.restore, ["length": state.length, "root": state.root])
        try depot.store.save(ReceiptHeader.Backup(length: state.length, time: label.time))
        // A package may have been made from just this state.
        try depot.store.recordEvidence(length: state.length)
      }
    }
    return (try DepotEngine(opening: folder, environment: environment), result)
  }

  private func prepare(_ backup: BackupFolder) throws {
    let (files, path) = (environment.files, backup.path)
    // If the disk is not plugged in, its mount point's own disk must not get the backup.
    guard files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    let ancestors = sequence(first: files.isFolder(path) ? path : path.folder) { $0 / ".." }.prefix(
      64)
    guard
      try !ancestors.contains(where: {
        try files.status(of: $0)?.identity == files.status(of: folder)?.identity
      })
    else {
      throw SatchelError.invalid(
        "\(path) is inside the depot's own store.", hint: "Back up to another disk.")
    }
    try files.makeFolders(path, isPrivate: true)
    if let label = try backup.label() {
      guard label.depotID == id, try label.checkpoint.map(store.ledgerHas) ?? true else {
        let cause = label.depotID == id ? "history that this depot lacks" : "another depot's backup"
        throw SatchelError(
          .alreadyExists, "\(path) holds \(cause), so it was not overwritten.",
          hint: "Keep it, and back up to a new folder.")
      }
    } else {
      guard
        try files.list(path).allSatisfy({
          $0.name.hasPrefix(".") || ["lost+found", "System Volume Information"].contains($0.name)
        })
      else {
        throw SatchelError(
          .alreadyExists, "\(path) holds other files. Nothing was changed.",
          hint: "Name a new folder, or one with an earlier backup.")
      }
      try backup.save(BackupFolder.Label(depotID: id, checkpoint: nil, time: environment.now()))
    }
    try files.removeTree(path / "tmp")
    for part in [path, path / "keys", path / "photos", path / "tmp"] {
      try files.makeFolder(part, isPrivate: true)
    }
  }
}
