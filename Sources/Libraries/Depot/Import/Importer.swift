import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Imports devices' work, however it has come. Each bundle goes through the same three steps:
///
/// 1. `BundlePreparer` checks it and makes its photos durable, and its operations are verified. This
///    needs no database, so each stick has a thread for it.
/// 2. `BundleRecorder` gives its operations their verdicts, in one transaction, on the calling thread.
/// 3. Once all of a stick's bundles are in, `Receipts` writes one receipt for each of its devices.
package struct Importer {
  private(set) var store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let tools: MediaTools
  let waitingRoom: WaitingRoom
  let receipts: Receipts
  let scrubber: Scrubber
  let locks: StoreLocks
  let environment: Environment

  /// Imports every bundle under `paths`, and takes in any receipts from an archive.
  package func importBundles(under paths: [Path], options: ImportOptions = ImportOptions()) throws
    -> ImportResult
  {
    try locks.transferring { try importHoldingLock(under: paths, options: options) }
  }

  /// Imports the work in a device's own folder. A person has that in hand, so it needs no invite.
  package func importWork(_ delivery: some Delivery, from source: Path, options: ImportOptions)
    throws -> ImportResult
  {
    try locks.transferring { try importOne(delivery, at: source, options) }
  }

  /// Imports a bundle that came over a network, and returns its receipt. A refusal is thrown.
  package func answer(_ content: any SharedSource, through spool: Spool) throws -> (
    receipt: any SharedSource, warnings: [Warning]
  ) {
    try locks.transferring {
      let name = Path("bundle")
      let bundle = try BundleFile(inbox.open(name, content: content))
      let result = try importOne(bundle, at: name, ImportOptions(receipts: .none))
      let receipt = try receipts.builder.build(for: bundle.header.deviceID)
      let written = try receipt.container.written(to: spool, random: environment.random)
      return (written, result.warnings + receipt.warnings)
    }
  }

  func importBundles(found finds: [Medium.Find], options: ImportOptions) throws -> ImportResult {
    try locks.transferring { try importAll(finds, warnings: [], options) }
  }

  /// For a caller that holds the transfer lock.
  func importHoldingLock(under paths: [Path], options: ImportOptions) throws -> ImportResult {
    let files = environment.files
    var warnings: [Warning] = []
    for path in paths where files.isFolder(path) && MistakenFile(at: path, files) == .evidence {
      warnings.append(Warning(MistakenFile.evidence.error.located(in: "\(path)")))
    }
    let finds = try Medium.find([.bundle, .archiveReceipt, .refill], under: paths, environment) {
      warnings.append($0)
    }
    return try importAll(finds, warnings: warnings, options)
  }

  var inbox: Inbox { identity.inbox(of: .bundle, tools) }
  private func planner(_ options: ImportOptions) -> ImportPlanner {
    ImportPlanner(identity: identity, store: store, tools: tools, isDryRun: options.isDryRun)
  }

  private func importAll(_ finds: [Medium.Find], warnings: [Warning], _ options: ImportOptions)
    throws -> ImportResult
  {
    let news = try ArchiveReceipts(store: store, identity: identity, tools: tools).apply(
      among: finds, isDryRun: options.isDryRun)
    // Before any bundle, which may need the forms, the plan and the enrolments that were lost.
    let refills = try Refills(
      store: store, identity: identity, photos: photos, tools: tools, options: options
    )
    .apply(among: news.others)
    let admitted = refills.tally.files > 0 ? try importThoseNowKnown() : ImportResult()
    let (bundles, refused) = try planner(options).plan(refills.others)
    var run = ImportRun(refused: refused, warnings: warnings + news.warnings + refills.warnings)
    try store.dryRun(if: options.isDryRun) { store in
      var importer = self
      importer.store = store
      try importer.record(bundles, options, &run)
    }
    if !options.isDryRun { run.add(scrubber.finish()) }
    var result = run.result(orderedAs: bundles)
    result.archiveReceipts = news.applied
    result.refilled = refills.tally
    return admitted + result
  }

  /// Imports bundles that have waited. One that is refused stays, since it may be the only copy of
  /// somebody's work. The caller holds the transfer lock.
  func importWaiting(_ bundles: [WaitingBundle], receiptsTo medium: Path?) throws -> ImportResult {
    let folder = waitingRoom.folder
    let result = try importHoldingLock(
      under: bundles.map(folder.path),
      options: ImportOptions(receipts: medium.map { .on($0) } ?? .none))
    let refused = Set(result.files.filter { $0.status == .refused }.map(\.path))
    try waitingRoom.remove(bundles.filter { !refused.contains(folder.path(of: $0)) })
    return result
  }

  /// A refill has enrolled their devices again.
  private func importThoseNowKnown() throws -> ImportResult {
    let bundles = try store.read { db in
      try db.waitingBundles().filter {
        try db.device($0.signingKey.partyID) != nil
          && environment.files.exists(waitingRoom.folder.path(of: $0))
      }
    }
    return bundles.isEmpty ? ImportResult() : try importWaiting(bundles, receiptsTo: nil)
  }

  private func importOne(_ delivery: any Delivery, at path: Path, _ options: ImportOptions) throws
    -> ImportResult
  {
    let bundle = try planner(options).plan(delivery, at: path, on: path) { _ in delivery }
    var run = ImportRun(refused: [], warnings: [])
    try record([bundle], options, &run)
    if !options.isDryRun { run.add(scrubber.finish()) }
    let result = run.result(orderedAs: [bundle])
    if result.files[0].status == .refused, let refusal = result.files[0].problem { throw refusal }
    return result
  }

  private func record(_ bundles: [PlannedBundle], _ options: ImportOptions, _ run: inout ImportRun)
    throws
  {
    let schedule = ImportSchedule(bundles, sticksAtOnce: environment.sticksAtOnce) { bundle in
      let place = if case .on(let folder) = options.receipts { folder } else { bundle }
      return (try? environment.files.status(of: place))?.identity.device ?? 0
    }
    let preparer = BundlePreparer(photos: photos, isDryRun: options.isDryRun)
    let progress = ImportProgress(of: bundles, environment)
    for reader in schedule.readers { reader.start(preparer, progress) }
    defer { for reader in schedule.readers { reader.stop() } }
    while let (reader, bundle) = schedule.next() {
      run.start(bundle)
      do {
        try recordNext(of: reader, isDryRun: options.isDryRun, &run)
      } catch let error as SatchelError where error.refusesOneFile {
        reader.skipRestOfBundle()
        run.refuseFile(because: error)
      }
      guard !options.isDryRun, let finished = schedule.finished(by: bundle) else { continue }
      let addressees = run.addressees.filter { finished.devices.contains($0.device) }
      let written = try receipts.write(for: addressees, at: options.receipts)
      run.add(written)
      guard schedule.readers.contains(where: { !$0.waiting.isEmpty }) else { continue }
      for stick in finished.sticks.sorted() { options.onStickFinished(stick, written.warnings) }
      progress.showAgain()
    }
    let heard = try store.read { db in try run.addressees.compactMap { try db.device($0.device) } }
    if let warning = Warning(onThoseNeedingUpdate: heard) { run.add([warning]) }
    if !heard.isEmpty, try store.read({ try $0.openQuestions() }).contains(.revocations) {
      run.add([RestoreQuestion.revocations.warning])
    }
  }

  private func recordNext(of reader: StickReader, isDryRun: Bool, _ run: inout ImportRun) throws {
    let bundle = try reader.takeBundle()
    let header = bundle.plan.header
    let isFirst = !run.hasHeard(from: header.deviceID)
    let outcome: BundleRecorder.Outcome? = try store.write { db in
      // Asked again, since its invite may have been used or cancelled after the import was planned.
      let sender = try Sender(of: header, db, depot: identity)
      if sender.returnsLostCheckpoint { run.noteRestoredDepot() }
      guard bundle.plan.verifier != nil, sender.isKnown || bundle.delivery.file == nil else {
        return nil
      }
      let recorder = try BundleRecorder(
        bundle, from: sender, db, identity: identity, photos: photos, environment)
      return try bundle.isCancelled
        ? recorder.recordPhotosOnly() : recorder.record(reader.nextLines, isFirstOfDevice: isFirst)
    }
    guard !bundle.isCancelled else { throw SatchelError.cancelled }
    guard let outcome else {
      reader.skipRestOfBundle()
      throw try turnAway(bundle.delivery.file, from: header, isDryRun: isDryRun)
    }
    run.add(outcome, from: header.deviceID)
    run.noteCondition(of: bundle.delivery)
  }

  /// Lets the file wait for approval if there is room, and returns the refusal.
  private func turnAway(_ file: InboundFile?, from header: BundleHeader, isDryRun: Bool) throws
    -> SatchelError
  {
    var remedy = Remedy.importForApproval
    // The waiting room has the real store, which a dry run must not touch.
    if let file, !isDryRun {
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
      tr(
        "It is from an unknown device that claims to be \(header.account)'s. Its invite is unknown, cancelled or already used."
      ),
      remedy: remedy)
  }
}
