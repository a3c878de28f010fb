import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// What came of a backup.
public struct BackupResult: Sendable, JSONRepresentable {
  package let path: Path
  package let checkpoint: Checkpoint
  package let photos: Int
  package let photosCopied: Int
  /// What is damaged at the depot, and so is not whole in the backup, and `sameDisk` if the backup
  /// would be lost with the depot.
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
      let files = environment.files
      let backup = BackupFolder(path: path, environment: environment)
      try prepare(backup)
      let staging = Staging(in: path, environment)
      let databaseCopy = try staging.newPath()
      let state = try copyDatabase(to: databaseCopy, for: backup)
      let newPhotos = try photosLacking(in: backup, of: state.photos)
      let rotted = try environment.copyPhotos(newPhotos, from: photos, to: backup.photos)
      let uncopied = try environment.copyWaitingBundles(
        store.waitingBundles().map(path(of:)), to: backup.waitingFolder)
      try keys.save(inStore: path, environment)
      try files.flush([databaseCopy])
      try files.replaceDurably(backup.database, with: databaseCopy)
      try backup.save(
        BackupFolder.Label(depotID: id, checkpoint: state.checkpoint, time: environment.now()))
      try staging.close()
      try files.removeDurably([backup.scratchFolder])

      // Devices must hear of a rotted photo no later than of the backup, or they would let go of it.
      try stopHolding(rotted)
      let isOnSameDisk =
        try files.status(of: path)?.identity.device == files.status(of: folder)?.identity.device
      try record(backupOf: state, isOnSameDisk: isOnSameDisk)

      var warnings = state.faults.map { Warning(.storeDamaged, "It was copied as it is: \($0).") }
      warnings += uncopied.map { Warning(.storeDamaged, "This was not copied: \($0)") }
      warnings += rotted.map {
        Warning(
          .photoUnreadable,
          "The photo \($0) has rotted at the depot, and was not copied. The next receipts ask for it again."
        )
      }
      if isOnSameDisk { warnings.append(Self.sameDiskWarning) }
      return BackupResult(
        path: path, checkpoint: state.checkpoint, photos: state.photos.count,
        photosCopied: newPhotos.count - rotted.count, warnings: warnings)
    }
  }

  static let sameDiskWarning = Warning(
    .sameDisk,
    "The latest backup is on the same disk as the depot, and would be lost with it. Check that the other disk is plugged in and mounted, and back up again."
  )

  private struct CopiedState {
    let checkpoint: Checkpoint
    let photos: [Digest]
    /// What is wrong with its records.
    let faults: [FieldFault]
  }

  private func copyDatabase(to copy: Path, for backup: BackupFolder) throws -> CopiedState {
    try store.read {
      // Reading first pins the state that is then copied.
      let checkpoint = try store.checkpoint()
      var records = CheckResult()
      try checkRecords(&records)
      guard records.faults.isEmpty || !environment.files.exists(backup.database) else {
        throw SatchelError(
          .storeDamaged,
          "The depot's database is damaged, so it was not copied over the backup in \(backup.path).",
          hint: "Keep that backup: it may have the only whole copy. Back up to a new folder.",
          faults: records.faults)
      }
      try store.base.copyDatabase(to: copy)
      return CopiedState(
        checkpoint: checkpoint, photos: try store.heldPhotos(), faults: records.faults)
    }
  }

  /// The backup's own copies are read too, so that one that has rotted is replaced in time.
  private func photosLacking(in backup: BackupFolder, of held: [Digest]) throws -> [Digest] {
    var lacking: [Digest] = []
    var done = 0
    try workInOrder(on: held) {
      ($0, backup.photos.condition(of: $0))
    } consume: { hash, condition in
      if condition != .whole { lacking.append(hash) }
      done += 1
      try environment.report(
        ProgressEvent(
          "Checking the backup's photos", done: done, of: held.count, countsBytes: false))
    }
    return lacking
  }

  private func record(backupOf state: CopiedState, isOnSameDisk: Bool) throws {
    let checkpoint = state.checkpoint
    try store.change { ledger in
      try ledger.append(.backup, ["length": checkpoint.length, "root": checkpoint.root])
      var places = try store.backupPlaces()
      places.isLatestOnSameDisk = isOnSameDisk
      places.hasUsedAnotherDisk = places.hasUsedAnotherDisk || !isOnSameDisk
      try store.save(places)
      // Devices must not count on a copy of damaged records. Nor may a disk that was not mounted
      // release what they were keeping for it.
      guard state.faults.isEmpty, !(isOnSameDisk && places.hasUsedAnotherDisk) else { return }
      try store.save(ReceiptHeader.Backup(length: checkpoint.length, time: ledger.time))
    }
  }

  /// Makes a store from a backup, after checking all of it. It never overwrites a store.
  ///
  /// - Parameter despiteFaults: Restores a damaged backup all the same.
  package static func restore(
    from path: Path, to folder: Path, despiteFaults: Bool = false,
    environment: Environment = Environment()
  ) throws -> (depot: DepotEngine, check: CheckResult) {
    let files = environment.files
    let backup = BackupFolder(path: path, environment: environment)
    guard let label = try backup.label(), let expected = label.checkpoint else {
      throw SatchelError(
        .notFound, "\(path) holds no finished backup.",
        hint: "Name the folder that `satchel depot backup` wrote.")
    }
    var result = CheckResult()
    var uncopied: [FieldFault] = []
    try Store.create(in: folder, as: .depot, environment) { unfinished in
      try KeyPair(inStore: path, files).save(inStore: unfinished, environment)
      try environment.writeWhole(unfinished / Store.Kind.depot.databaseName) {
        try files.open(backup.database).stream(to: $0)
      }
      var hashes: [Digest] = []
      try backup.photos.forEachHash { hashes.append($0) }
      _ = try environment.copyPhotos(
        hashes, from: backup.photos, to: PhotoStore(ofStoreIn: unfinished, environment))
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
      uncopied = try environment.copyWaitingBundles(
        depot.store.waitingBundles().map { backup.waitingFolder / depot.path(of: $0).name },
        to: depot.waitingFolder)
      try depot.store.change { ledger in
        try ledger.append(.restore, ["length": state.length, "root": state.root])
        try depot.store.save(ReceiptHeader.Backup(length: state.length, time: label.time))
        // A package may have been made from just this state.
        try depot.store.recordEvidence(length: state.length)
      }
    }
    // Their devices send them again, so they are named and hold nothing up.
    for fault in uncopied { result.fault(fault.field, fault.reason) }
    return (try DepotEngine(opening: folder, environment: environment), result)
  }

  private func prepare(_ backup: BackupFolder) throws {
    let files = environment.files
    let path = backup.path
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
    try files.removeDurably([backup.scratchFolder])
    try files.makeFolder(path, isPrivate: true)
    for name in ["keys", "photos"] { try files.makeFolders(path / name, isPrivate: true) }
  }
}
