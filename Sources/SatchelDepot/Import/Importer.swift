import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Imports devices' work, however it has come. Each bundle goes through the same three steps:
///
/// 1. `BundlePreparer` checks it and makes its photos durable, with no database.
/// 2. `BundleRecorder` gives its operations their verdicts, in one transaction.
/// 3. Once all bundles are in, `Receipts` writes one receipt for each device.
package struct Importer {
  private(set) var store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let opener: FileOpener
  let waitingRoom: WaitingRoom
  let receipts: Receipts
  let locks: StoreLocks
  let environment: Environment

  /// Imports every bundle under `paths`.
  package func importBundles(under paths: [Path], options: ImportOptions = ImportOptions()) throws
    -> ImportResult
  {
    try locks.transferring { try importHoldingLock(under: paths, options: options) }
  }

  /// Imports the work in a device's own folder. A person has that in hand, so it needs no invite.
  package func importWork(_ delivery: some Delivery, from source: Path, options: ImportOptions)
    throws -> ImportResult
  {
    try locks.transferring {
      try run(options) { importer, run in
        run.startFile(at: source, on: source)
        try importer.take(delivery, arrivedAs: nil, &run)
      }
    }
  }

  /// Imports a bundle that came over a network, and returns its receipt. A refusal is thrown.
  package func answer(_ content: any SharedSource, through spool: Spool) throws -> (
    receipt: any SharedSource, warnings: [Warning]
  ) {
    try locks.transferring {
      let name = Path("bundle")
      let bundle = try BundleFile(opener.open(name, content: content, as: .bundle))
      let result = try run(ImportOptions(receipts: .none)) { importer, run in
        run.startFile(at: name, on: name)
        try importer.take(bundle, arrivedAs: bundle.file, &run)
      }
      let receipt = try receipts.builder.build(for: bundle.header.deviceID)
      let written = try receipt.container.written(to: spool, random: environment.random)
      return (written, result.warnings + receipt.warnings)
    }
  }

  func importBundles(found finds: [Medium.Find], options: ImportOptions) throws -> ImportResult {
    try locks.transferring {
      try run(options) { importer, run in try importer.take(finds, &run) }
    }
  }

  /// For a caller that holds the transfer lock.
  func importHoldingLock(under paths: [Path], options: ImportOptions) throws -> ImportResult {
    try run(options) { importer, run in
      let files = environment.files
      for path in paths where files.isFolder(path) && MistakenFile(at: path, files) == .evidence {
        run.warn(Warning(MistakenFile.evidence.error.located(in: "\(path)")))
      }
      let finds = try Medium.find([.bundle], under: paths, environment) { run.warn($0) }
      try importer.take(finds, &run)
    }
  }

  /// Lets `body` take bundles in, and then does step 3. In a dry run, the importer that it is
  /// handed has a store whose changes are undone.
  private func run(_ options: ImportOptions, _ body: (Importer, inout ImportRun) throws -> Void)
    throws -> ImportResult
  {
    var run = ImportRun(isDryRun: options.isDryRun)
    try store.dryRun(if: options.isDryRun) { store in
      var importer = self
      importer.store = store
      try body(importer, &run)
    }
    var result = run.result
    guard !options.isDryRun else { return result }
    let written = try receipts.write(for: run.addressees, at: options.receipts)
    result.receipts = written.receipts
    result.warnings += written.warnings
    return result
  }

  private func take(_ finds: [Medium.Find], _ run: inout ImportRun) throws {
    let sorted = try BundleSorter(opener: opener, store: store, environment: environment).sort(
      finds)
    run.add(refused: sorted.refused)
    for find in sorted.bundles {
      run.startFile(at: find.path, on: find.medium)
      do {
        let bundle = try opener.openBundle(find.path)
        try take(bundle, arrivedAs: bundle.file, &run)
        run.noteCondition(of: bundle)
      } catch let error as SatchelError where error.refusesOneFile {
        run.refuseFile(because: error)
      }
    }
  }

  /// Steps 1 and 2.
  ///
  /// - Parameter file: It waits for approval if its sender is unknown. Nil if a person vouches for
  ///   the sender.
  private func take(_ delivery: some Delivery, arrivedAs file: InboundFile?, _ run: inout ImportRun)
    throws
  {
    let header = delivery.header
    run.noteClaims(of: header)
    let sender = try store.read { try Sender(of: delivery, $0, depot: identity) }
    if sender.returnsLostCheckpoint { run.noteRestoredDepot() }
    if let file, !sender.isKnown { throw try turnAway(file, from: header, isDryRun: run.isDryRun) }

    let prepared = try BundlePreparer(photos: photos, isDryRun: run.isDryRun).prepare(
      delivery, from: sender)
    guard !prepared.isCancelled else {
      try store.write { try recorder($0).recordCancelled(prepared) }
      throw SatchelError.cancelled
    }
    let isFirst = !run.hasHeard(from: header.deviceID)
    let outcome: BundleRecorder.Outcome? = try store.write { db in
      // Its invite may have been cancelled while its photos were being read.
      guard try file == nil || Sender.isKnown(header, db) else { return nil }
      return try recorder(db).record(prepared, isFirstOfDevice: isFirst)
    }
    if let outcome {
      run.add(outcome, from: header.deviceID)
    } else if let file {
      throw try turnAway(file, from: header, isDryRun: run.isDryRun)
    }
  }

  private func recorder(_ db: DepotWriteTransaction) throws -> BundleRecorder {
    try BundleRecorder(db, identity: identity, photos: photos, environment)
  }

  /// Lets the file wait for approval if there is room, and returns the refusal.
  private func turnAway(_ file: InboundFile, from header: BundleHeader, isDryRun: Bool) throws
    -> SatchelError
  {
    var remedy = Remedy.importForApproval
    // The waiting room has the real store, which a dry run must not touch.
    if !isDryRun {
      // Mend it first: its parity does not wait with it.
      _ = try file.readMembers()
      let isKept = try waitingRoom.keep(file.source, from: header)
      remedy =
        isKept
        ? .approveDevice(fingerprint: header.sender.fingerprint, account: header.account)
        : .raiseQuarantineRoom
    }
    return SatchelError(
      .unknownDevice,
      "It is from an unknown device that claims to be \(header.account)'s. Its invite is unknown, cancelled or already used.",
      remedy: remedy)
  }
}
