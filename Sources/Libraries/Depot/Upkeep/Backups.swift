import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Backs the depot up to a folder on another disk. `DepotCreator` restores it.
package struct Backups {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let waitingFolder: WaitingFolder
  let scrubber: Scrubber
  let disk: StoreDisk
  let locks: StoreLocks
  let environment: Environment
  /// How many of the photos that a backup already has are read again in one run.
  package var photosReadAgain = 2000

  /// Copies one consistent state of the depot, keys included, while imports go on. An earlier
  /// backup in the folder stays whole until the new one is.
  package func backUp(to path: Path, sealingKeysBy seal: PassphraseSeal? = nil) throws
    -> BackupResult
  {
    try locks.backingUp {
      let files = environment.files
      let backup = BackupFolder(path: path, environment: environment)
      try prepare(backup)
      let sealedKeys = try BackupKeys(in: backup).save(identity.keys, sealedBy: seal)
      // Free pages are copied too.
      var warnings =
        try store.read { try $0.owesRewrite() } ? locks.transferring(scrubber.finish) : []
      let staging = Staging(in: path, environment)
      let databaseCopy = try staging.newPath()
      let state = try copyDatabase(to: databaseCopy, for: backup)
      let reread = try photosToReadAgain(in: backup, of: state.photos)
      let newPhotos = try photosLacking(in: backup, of: state.photos, readingAgain: reread)
      let corrupted = try photos.copy(newPhotos, to: backup.photos, environment)
      let waiting = try store.read { try $0.waitingBundles() }
      let uncopied = try waitingFolder.copy(waiting, to: backup.waitingFolder)

      try files.flush([databaseCopy])
      try files.replaceDurably(backup.database, with: databaseCopy)
      var label = BackupFolder.Label(
        depotID: identity.id, checkpoint: state.checkpoint, time: environment.now(),
        lastPhotoRead: reread.last)
      label.sealedKeys = sealedKeys
      try backup.save(label)
      // Only now, since the earlier backup needed them.
      try files.removeDurably(state.erasedPhotos.map(backup.photos.path))
      try backup.waitingFolder.removeAll(except: waiting + state.waiting)
      try staging.close()
      try files.removeDurably([backup.scratchFolder])

      let isOnSameDisk = try disk.alsoHolds(path)
      try record(backupOf: state, in: path, without: corrupted, isOnSameDisk: isOnSameDisk)

      warnings += state.faults.map {
        Warning(.storeDamaged, tr("It was copied as it is: \($0)."))
      }
      warnings += uncopied.map { Warning(.storeDamaged, tr("This was not copied: \($0)")) }
      warnings += corrupted.map {
        Warning(
          .photoUnreadable,
          tr(
            "The photo \($0) is corrupted at the depot, and was not copied. The next receipts ask for it again."
          )
        )
      }
      if isOnSameDisk { warnings.append(Self.sameDiskWarning) }
      return BackupResult(
        path: path, checkpoint: state.checkpoint, photos: state.photos.count,
        photosCopied: newPhotos.count - corrupted.count, areKeysSealed: sealedKeys != nil,
        warnings: warnings)
    }
  }

  static var sameDiskWarning: Warning {
    Warning(
      .sameDisk,
      tr(
        "The latest backup is on the same disk as the depot, and would be lost with it. Check that the other disk is plugged in and mounted, and back up again."
      )
    )
  }

  private struct CopiedState {
    let checkpoint: Checkpoint
    let photos: [Digest]
    let erasedPhotos: [Digest]
    let waiting: [WaitingBundle]
    /// What is wrong with its records.
    let faults: [FieldFault]
    let verified: [OperationBlock]
  }

  private func copyDatabase(to copy: Path, for backup: BackupFolder) throws -> CopiedState {
    try store.read { db in
      // Reading first pins the state that is then copied.
      let checkpoint = try db.checkpoint()
      var records = CheckResult()
      let checker = RecordChecker(
        db: db, depotKey: identity.signingKey, scope: .whatIsNew, environment: environment)
      let verified = try checker.check(&records)
      guard records.faults.isEmpty || !environment.files.exists(backup.database) else {
        throw SatchelError(
          .storeDamaged,
          tr(
            "The depot's database is damaged, so it was not copied over the backup in \(backup.path)."
          ),
          hint: tr("Keep that backup: it may have the only whole copy. Back up to a new folder."),
          faults: records.faults)
      }
      try db.copyDatabase(to: copy)
      return CopiedState(
        checkpoint: checkpoint, photos: try db.heldPhotos(), erasedPhotos: try db.erasedPhotos(),
        waiting: try db.waitingBundles(), faults: records.faults,
        verified: verified)
    }
  }

  /// Each run reads some of the backup's own copies, going on from where the last one stopped, so
  /// that one that is corrupted is replaced in time.
  private func photosToReadAgain(in backup: BackupFolder, of held: [Digest]) throws -> [Digest] {
    let last = try backup.label()?.lastPhotoRead
    let start = last.flatMap { last in held.firstIndex { $0 > last } } ?? 0
    return Array([held[start...], held[..<start]].joined().prefix(photosReadAgain))
  }

  private func photosLacking(
    in backup: BackupFolder, of held: [Digest], readingAgain reread: [Digest]
  ) throws -> [Digest] {
    // A copy was checked as it was made. One that has been lost or cut short since shows by its size.
    var lacking = Set(
      held.filter { hash in
        guard let size = try? backup.photos.size(of: hash) else { return true }
        return size != (try? photos.size(of: hash)) && backup.photos.condition(of: hash) != .whole
      })
    try backup.photos.forEachCondition(
      of: reread, reporting: tr("Checking the backup's photos"), environment
    ) { hash, condition in
      if condition != .whole { lacking.insert(hash) }
    }
    return lacking.sorted()
  }

  private func record(
    backupOf state: CopiedState, in path: Path, without corrupted: [Digest], isOnSameDisk: Bool
  )
    throws
  {
    let checkpoint = state.checkpoint
    try store.write { db in
      let ledger = try Ledger(db, environment)
      // Devices must hear of a corrupted photo no later than of the backup, or they would let go of it.
      try Holdings(db: db, ledger: ledger).stopHolding(corrupted)
      try ledger.append(.backup(checkpoint))
      try db.recordBackup(
        in: path.absolute.description, length: checkpoint.length, time: ledger.time)
      try db.save(verified: state.verified)
      var places = try db.backupPlaces()
      places.isLatestOnSameDisk = isOnSameDisk
      places.hasUsedAnotherDisk = places.hasUsedAnotherDisk || !isOnSameDisk
      try db.save(places)
      // Devices must not count on a copy of damaged records. Nor may a disk that was not mounted
      // release what they were keeping for it.
      guard state.faults.isEmpty, !(isOnSameDisk && places.hasUsedAnotherDisk) else { return }
      try db.save(ReceiptHeader.Backup(length: checkpoint.length, time: ledger.time))
    }
  }

  private func prepare(_ backup: BackupFolder) throws {
    let files = environment.files
    let path = backup.path
    // If the disk is not plugged in, its mount point's own disk must not get the backup.
    guard files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    guard try !disk.isInsideStore(files.isFolder(path) ? path : path.folder) else {
      throw SatchelError.invalid(
        tr("\(path) is inside the depot's own store."), hint: tr("Back up to another disk."))
    }
    try files.makeFolders(path, isPrivate: true)
    if let label = try backup.label() {
      guard label.depotID == identity.id,
        try store.read({ try label.checkpoint.map($0.ledgerHas) ?? true })
      else {
        let cause =
          label.depotID == identity.id
          ? tr("history that this depot lacks") : tr("another depot's backup")
        throw SatchelError(
          .alreadyExists, tr("\(path) holds \(cause), so it was not overwritten."),
          hint: tr("Keep it, and back up to a new folder."))
      }
    } else {
      guard
        try files.list(path).allSatisfy({
          $0.name.hasPrefix(".") || DesktopFiles.leavesFolderEmpty($0.name)
        })
      else {
        throw SatchelError(
          .alreadyExists, tr("\(path) holds other files. Nothing was changed."),
          hint: tr("Name a new folder, or one with an earlier backup."))
      }
      try backup.save(
        BackupFolder.Label(depotID: identity.id, checkpoint: nil, time: environment.now()))
    }
    try files.removeDurably([backup.scratchFolder])
    try files.makeFolder(path, isPrivate: true)
    for name in ["keys", "photos"] { try files.makeFolders(path / name, isPrivate: true) }
  }
}
