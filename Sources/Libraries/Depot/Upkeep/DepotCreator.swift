import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Makes a depot's store: a new one, or one from a backup. It never overwrites a store.
package struct DepotCreator {
  private let folder: Path
  private let environment: Environment

  package init(in folder: Path, environment: Environment = Environment()) {
    self.folder = folder
    self.environment = environment
  }

  package func create(name typed: String) throws -> DepotEngine {
    let name = try Name.checked(typed, of: tr("A depot"))
    let keys = KeyPair(random: environment.random)
    let identity = DepotIdentity(id: keys.signing.publicKey.partyID, name: name, keys: keys)
    try Store.create(in: folder, as: .depot, environment) { unfinished in
      try identity.keys.save(inStore: unfinished, environment)
    } fill: { home in
      try DepotStore(home.database, forms: FormRunner(cache: home.environment.forms)).write { db in
        try db.save(depotID: identity.id, name: identity.name)
        try db.save(Settings())
        try Ledger(db, environment).append(.depot(signingKey: identity.signingKey))
      }
    }
    return try DepotEngine(opening: folder, environment: environment)
  }

  /// Checks all of the backup first.
  ///
  /// - Parameters:
  ///   - path: The backup's folder.
  ///   - despiteFaults: Restores a damaged backup all the same.
  ///   - code: The recovery sheet's, if it is encrypted.
  ///   - passphrase: Opens its keys, if 1.1 sealed them.
  package func restore(
    from path: Path, despiteFaults: Bool = false, code: RecoveryCode? = nil,
    passphrase: PassphraseSeal? = nil
  ) throws -> (
    depot: DepotEngine, check: CheckResult, backedUp: Timestamp
  ) {
    let backup = BackupFolder(path, environment)
    guard let label = try backup.label(), let expected = label.checkpoint else {
      throw SatchelError(
        .notFound, tr("\(path) holds no finished backup."), remedy: .nameBackupFolder)
    }
    let (keys, contents) = try backup.open(label, code: code, passphrase: passphrase)
    var result = CheckResult()
    try Store.create(in: folder, as: .depot, environment) { unfinished in
      try keys.save(inStore: unfinished, environment)
      try environment.writeWhole(
        unfinished / Store.Kind.depot.databaseName, content: contents.readDatabase)
    } fill: { home in
      let depot = try DepotEngine(home)
      let state = try depot.store.read { try $0.checkpoint() }
      let named = try depot.store.read { try $0.heldPhotos() + $0.unheldPhotos().map(\.hash) }
      // The check that follows names those that are not whole.
      _ = try contents.photos.copy(Set(named).sorted(), to: depot.photos, environment)
      result = try depot.checker.check()
      if try !depot.store.read({ try $0.ledgerHas(expected) }) {
        result.fault(tr("ledger"), tr("it is not the one that was backed up"))
      }
      let isWhole = result.faults.isEmpty
      guard isWhole || despiteFaults else {
        throw SatchelError(
          .storeDamaged, tr("The backup in \(path) is damaged, so nothing was restored."),
          remedy: .useAnotherBackupOrForce, faults: result.faults)
      }
      // Their devices send them again, so those that are damaged are named and hold nothing up.
      let waiting = try depot.store.read { try $0.waitingBundles() }
      for fault in try contents.waitingFolder.copy(waiting, to: depot.waitingFolder) {
        result.fault(fault.field, fault.reason)
      }
      try recordRestore(of: state, backedUpAt: isWhole ? label.time : nil, in: depot.store)
    }
    return (try DepotEngine(opening: folder, environment: environment), result, label.time)
  }

  /// What a restore has cost.
  package static func loss(since backup: Timestamp) -> String {
    tr(
      "The backup was made \(backup.readable). Devices send again what they still have. A head office gives back what was shipped to it. Any other decisions, reviews, forms, assignments, settings and revocations since then must be made again."
    )
  }

  /// For after every restore, since a backup cannot know what was erased after it (E5).
  package static var erasureWarning: Warning {
    Warning(
      .erasureUndone,
      tr(
        "A report that was erased after this backup was made is back, or can come back by a stick, until its device returns the notice of the erasure."
      ),
      remedy: .advice(tr("If you know of one, erase it again as soon as it is here.")))
  }

  /// - Parameter time: Nil for a damaged backup.
  private func recordRestore(
    of state: Checkpoint, backedUpAt time: Timestamp?, in store: DepotStore
  )
    throws
  {
    try store.write { db in
      try db.recordRestore(entry: Ledger(db, environment).append(.restore(state)))
      if let time { try db.save(lastBackup: time) }
      // Nobody knows whether the disk that it last counted on still exists (D9).
      try db.stopCountingOnBackups()
      try db.save(openQuestions: RestoreQuestion.allCases)
      // A package may have been made from just this state.
      try db.recordEvidence(length: state.length)
    }
  }
}
