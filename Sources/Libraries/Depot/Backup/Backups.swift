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
  let sheets: RecoverySheets
  let scratch: ScratchFolder
  let disk: StoreDisk
  let locks: StoreLocks
  let environment: Environment
  /// How many of the photos that a backup already has are read again in one run.
  package var photosReadAgain = 2000

  /// Copies one consistent state of the depot, keys included, while imports go on. An earlier
  /// backup in the folder stays whole until the new one is.
  ///
  /// - Parameters:
  ///   - path: The backup's folder.
  ///   - isEncrypted: False is for a disk that is encrypted already.
  ///   - code: The recovery sheet's, which only its first backup needs.
  package func backUp(to path: Path, isEncrypted: Bool = true, code: RecoveryCode? = nil) throws
    -> BackupResult
  {
    try locks.backingUp {
      let files = environment.files
      let sheet = isEncrypted ? try sheets.proven(by: code) : nil
      let encryption = sheet.map(encryption)
      let backup = BackupFolder(path, environment)
      let earlier = try claim(backup, isEncrypted: isEncrypted)
      let contents = BackupContents(
        in: backup.folder(for: encryption), of: identity.keys, for: sheet?.keys.recipient,
        environment)
      try contents.prepare()
      // Free pages are copied too.
      var warnings =
        try store.read { try $0.owesRewrite() } ? locks.transferring(scrubber.finish) : []
      let staging = Staging(in: path, environment)
      let state = try copyDatabase(to: contents, through: staging, over: earlier, in: path)
      let reread = photosToReadAgain(
        in: contents.photos, of: state.photos, after: earlier.lastPhotoRead)
      let newPhotos = try photosLacking(in: contents.photos, of: state.photos, readingAgain: reread)
      let unreadable = try photos.copy(newPhotos, to: contents.photos, environment)
      let mended = try bringBack(unreadable, from: backup.photos(under: earlier, of: identity.keys))
      let corrupted =
        try unreadable.filter { !mended.contains($0) }
        + photos.copy(mended.sorted(), to: contents.photos, environment)
      let waiting = try store.read { try $0.waitingBundles() }
      let uncopied = try waitingFolder.copy(waiting, to: contents.waitingFolder)

      try files.replaceDurably(contents.database, with: state.database)
      var label = BackupLabel(depotID: identity.id, time: environment.now())
      label.checkpoint = state.checkpoint
      label.lastPhotoRead = reread.last.map(contents.photos.name)
      label.encryption = encryption
      try backup.save(label)
      // Only now, since the earlier backup needed them.
      try files.removeDurably(state.erasedPhotos.map(contents.photos.path))
      try contents.waitingFolder.removeAll(except: waiting + state.waiting)
      try staging.close()
      try files.removeDurably([contents.scratchFolder])
      if try backup.removeAll(butFor: encryption) { warnings.append(Self.tracesWarning) }

      let isOnSameDisk = try disk.alsoHolds(path)
      try record(backupOf: state, in: path, without: corrupted, isOnSameDisk: isOnSameDisk)
      warnings += Self.warnings(damaged: state.faults, uncopied: uncopied, corrupted: corrupted)
      if isOnSameDisk { warnings.append(Self.sameDiskWarning) }
      return BackupResult(
        path: path, checkpoint: state.checkpoint, photos: state.photos.count,
        photosCopied: newPhotos.count - corrupted.count, isEncrypted: isEncrypted,
        warnings: warnings)
    }
  }

  /// Puts back the photos that the depot has lost and the earlier backup has. That may be their only
  /// copy, and it is about to be deleted if this backup is for other keys.
  private func bringBack(_ unreadable: [Digest], from copies: PhotoFolder) throws -> Set<Digest> {
    let unheld = try store.read { try $0.unheldPhotos().map(\.hash) }
    let wanted = Set(unreadable + unheld).filter { copies.contains($0) }
    guard !wanted.isEmpty else { return [] }
    return try locks.transferring {
      try wanted.subtracting(copies.copy(wanted.sorted(), to: photos, environment))
    }
  }

  private func encryption(for sheet: RecoverySheet) -> BackupLabel.Encryption {
    let recipients = "\(identity.keys.identity.recipient)\n\(sheet.keys.recipient)\n"
    return BackupLabel.Encryption(sheet: sheet.id, keys: Digest(of: Bytes(recipients)))
  }

  private static func warnings(damaged: [FieldFault], uncopied: [FieldFault], corrupted: [Digest])
    -> [Warning]
  {
    var warnings = damaged.map { Warning(.storeDamaged, tr("It was copied as it is: \($0).")) }
    warnings += uncopied.map { Warning(.storeDamaged, tr("This was not copied: \($0)")) }
    warnings += corrupted.map {
      Warning(
        .photoUnreadable,
        tr(
          "The photo \($0) is corrupted at the depot, and was not copied. The next receipts ask for it again."
        ))
    }
    return warnings
  }

  private static var tracesWarning: Warning {
    Warning(
      .tracesMayRemain,
      tr(
        "The readable backup that was here is deleted, but its reports and the depot's keys can linger on this disk."
      ),
      remedy: .replaceKeysIfDiskIsLost)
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
    /// Where its copy waits.
    let database: Path
    let checkpoint: Checkpoint
    let photos: [Digest]
    let erasedPhotos: [Digest]
    let waiting: [WaitingBundle]
    /// What is wrong with its records.
    let faults: [FieldFault]
    let verified: [OperationBlock]
  }

  private func copyDatabase(
    to contents: BackupContents, through staging: Staging, over earlier: BackupLabel, in path: Path
  ) throws -> CopiedState {
    try store.read { db in
      // Reading first pins the state that is then copied.
      let checkpoint = try db.checkpoint()
      var records = CheckResult()
      let checker = RecordChecker(
        db: db, depot: try identity.publicKeys(db), scope: .whatIsNew, environment: environment)
      let verified = try checker.check(&records)
      guard records.faults.isEmpty || earlier.checkpoint == nil else {
        throw SatchelError(
          .storeDamaged,
          tr(
            "The depot's database is damaged, so it was not copied over the backup in \(path)."
          ),
          hint: tr("Keep that backup: it may have the only whole copy. Back up to a new folder."),
          faults: records.faults)
      }
      let copy = try contents.stageDatabase(
        in: staging, through: scratch.path, copy: db.copyDatabase)
      return CopiedState(
        database: copy,
        checkpoint: checkpoint, photos: try db.heldPhotos(), erasedPhotos: try db.erasedPhotos(),
        waiting: try db.waitingBundles(), faults: records.faults,
        verified: verified)
    }
  }

  /// Each run reads some of the backup's own copies, going on from where the last one stopped, so
  /// that one that is corrupted is replaced in time.
  private func photosToReadAgain(in copies: PhotoFolder, of held: [Digest], after last: Digest?)
    -> [Digest]
  {
    let byName = held.map { (name: copies.name(of: $0), hash: $0) }.sorted { $0.name < $1.name }
    let start = last.flatMap { last in byName.firstIndex { $0.name > last } } ?? 0
    return [byName[start...], byName[..<start]].joined().prefix(photosReadAgain).map(\.hash)
  }

  private func photosLacking(
    in copies: PhotoFolder, of held: [Digest], readingAgain reread: [Digest]
  ) throws -> [Digest] {
    // A copy was checked as it was made. One that has been lost or cut short since shows by its size.
    var lacking = Set(
      held.filter { hash in
        if let size = try? photos.size(of: hash), copies.hasFile(for: hash, sized: size) {
          return false
        }
        return copies.condition(of: hash) != .whole
      })
    try copies.forEachCondition(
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
      // Devices must not count on a copy of damaged records.
      if state.faults.isEmpty, !isOnSameDisk { places.heldElsewhere = checkpoint.length }
      try db.save(places)
      // A disk that was not mounted must not hide how old its backup is.
      guard state.faults.isEmpty, !(isOnSameDisk && places.hasUsedAnotherDisk) else { return }
      try db.save(lastBackup: ledger.time)
    }
  }

  /// Makes sure that nothing of worth is overwritten, and returns the folder's label as it is.
  private func claim(_ backup: BackupFolder, isEncrypted: Bool) throws -> BackupLabel {
    let files = environment.files
    let path = backup.path
    // If the disk is not plugged in, its mount point's own disk must not get the backup.
    guard files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    guard try !disk.isInsideStore(files.isFolder(path) ? path : path.folder) else {
      throw SatchelError.invalid(
        tr("\(path) is inside the depot's own store."), hint: tr("Back up to another disk."))
    }
    try files.makeFolders(path, isPrivate: true)
    let label = try backup.label() ?? labelEmptyFolder(backup)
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
    guard isEncrypted || backup.secret == nil else {
      throw SatchelError(
        .alreadyExists,
        tr("The backup in \(path) is encrypted, and stays so. Nothing was changed."),
        hint: tr("Keep it, and back up to a new folder."))
    }
    try files.makeFolder(path, isPrivate: true)
    return label
  }

  private func labelEmptyFolder(_ backup: BackupFolder) throws -> BackupLabel {
    let names = try environment.files.list(backup.path).map(\.name)
    guard names.allSatisfy({ $0.hasPrefix(".") || DesktopFiles.leavesFolderEmpty($0) }) else {
      throw SatchelError(
        .alreadyExists, tr("\(backup.path) holds other files. Nothing was changed."),
        hint: tr("Name a new folder, or one with an earlier backup."))
    }
    let label = BackupLabel(depotID: identity.id, time: environment.now())
    try backup.save(label)
    return label
  }
}
