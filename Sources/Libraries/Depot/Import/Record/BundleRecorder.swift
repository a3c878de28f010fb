import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Step 2 of an import: enters a prepared bundle in one transaction, with a verdict on each of its
/// operations.
struct BundleRecorder {
  struct Outcome {
    var tally = ImportTally()
    /// The conflicts that a later operation may settle.
    var unsettled: [(id: OperationID, verdict: Verdict)] = []
    var rejudged: [(id: OperationID, verdict: Verdict)] = []
    var warnings: [Warning] = []
    var photoCount = 0
    /// The files that were new to the account, until an operation shows one to be no photo.
    var newPhotos = Set<Digest>()
    /// Photos that came although they are erased. They are held only if another report names them.
    var erasedPhotos = Set<Digest>()

    /// About how much of a receipt its verdicts and holdings take.
    var verdictBytes: Int {
      let operations = tally.accepted + tally.conflicts + tally.rejected + tally.duplicates
      return operations * ReceiptRoom.bytesForVerdict + photoCount * ReceiptRoom.bytesForHolding
    }
  }

  private let bundle: PreparedBundle
  private let sender: Sender
  private let db: DepotWriteTransaction
  private let ledger: Ledger
  private let identity: DepotIdentity
  private let photos: any PhotoStorage
  private let environment: Environment

  init(
    _ bundle: PreparedBundle, from sender: Sender, _ db: DepotWriteTransaction,
    identity: DepotIdentity, photos: any PhotoStorage,
    _ environment: Environment
  ) throws {
    self.bundle = bundle
    self.sender = sender
    self.db = db
    self.identity = identity
    self.photos = photos
    self.environment = environment
    ledger = try Ledger(db, environment)
  }

  /// - Parameters:
  ///   - nextLines: Gives its verified operations, and then nil.
  ///   - isFirstOfDevice: Whether this import has had no other bundle from its device.
  func record(_ nextLines: () throws -> [VerifiedLine]?, isFirstOfDevice: Bool) throws -> Outcome {
    let header = bundle.delivery.header
    let id = bundle.delivery.id
    try enrolIfNew(header)
    let entry = try ledger.append(
      .bundle(header.deviceID, bundleID: id, exportNumber: header.exportNumber))
    let isRepeat = try db.hasImported(bundle: id, from: header.deviceID)
    try db.record(bundle: id, from: header.deviceID, changed: entry)

    for head in header.lackedHeads where try db.owner(of: head.reportID) == sender.account {
      try db.record(lackedHeadOf: head.reportID, by: header.deviceID, changed: entry)
    }

    var outcome = Outcome()
    try takeNoticesBack(&outcome)
    let sizes = try holdPhotos(&outcome)
    let recorder = try VerdictRecorder(db, ledger, depot: identity, photoSizes: sizes)
    try recordVerdicts(on: nextLines, by: recorder, &outcome)
    try settleErased(recorder.dropped, &outcome)
    let erasuresConfirmed = try erasuresConfirmed(by: header)
    try recorder.updateContact(of: header.deviceID) { contact in
      if isFirstOfDevice { contact.startImport(at: entry) }
      contact.note(header, isLost: sender.needsFullRefresh, at: ledger.time)
      contact.erasuresConfirmed = max(contact.erasuresConfirmed, erasuresConfirmed)
      // A stick that turns up again says nothing of whether its device is still at work.
      if !isRepeat { contact.lastHeard = ledger.time }
    }
    try recorder.finish()
    return outcome
  }

  /// Keeps the photos that a cancelled import has stored, so that the next goes on from there.
  func recordPhotosOnly() throws -> Outcome {
    var outcome = Outcome()
    _ = try holdPhotos(&outcome)
    try db.record(bundle: bundle.delivery.id, from: bundle.delivery.header.deviceID, changed: nil)
    return outcome
  }

  private var erasures: ErasureRecorder { ErasureRecorder(db: db, ledger: ledger, depot: identity) }

  private func takeNoticesBack(_ outcome: inout Outcome) throws {
    outcome.warnings += try erasures.takeBack(bundle.erasureNotices) { report in
      tr(
        "A device has returned the notice that the report \(report.short) was erased, so it is erased here again."
      )
    }
  }

  /// It comes after all the verdicts, since a later operation may name the same photo.
  private func settleErased(_ dropped: [ReportID: Set<Digest>], _ outcome: inout Outcome) throws {
    for hash in outcome.erasedPhotos.union(dropped.values.joined()).sorted() {
      if try erasures.letGo(of: hash, for: sender.account) {
        if outcome.newPhotos.remove(hash) != nil { outcome.tally.photosStored -= 1 }
      } else if outcome.erasedPhotos.contains(hash) {
        try Holdings(db: db, ledger: ledger).hold(hash, for: sender.account)
        outcome.tally.photosStored += 1
      }
    }
    outcome.warnings += dropped.keys.sorted().map {
      Warning(
        .reportErased, tr("The report \($0.short) is erased, so what has come for it was not kept.")
      )
    }
  }

  /// A device that returns a receipt's checkpoint has carried out the erasures in that receipt.
  private func erasuresConfirmed(by header: BundleHeader) throws -> Int {
    let checkpoint = header.checkpoint.checkpoint
    guard !sender.needsFullRefresh,
      let owed = try db.owed(byReceipt: checkpoint, to: header.deviceID)
    else { return 0 }
    return NewsCursors(length: checkpoint.length, owed: owed)[.erasures].position
  }

  private func enrolIfNew(_ header: BundleHeader) throws {
    // One that is enrolled may have rejoined.
    if let invite = try Sender.invite(of: header, db) {
      try db.use(invite: invite, for: header.deviceID)
    }
    if var device = try db.device(header.deviceID) {
      guard device.recipient == nil else { return }
      device.recipient = header.recipient.description
      return try db.save(device)
    }
    try Enroller(db: db, ledger: ledger).enrol(
      header.sender, recipient: header.recipient.description, for: header.account)
  }

  /// Returns the real sizes of the account's photos, these among them.
  private func holdPhotos(_ outcome: inout Outcome) throws -> PhotoSizes {
    let account = sender.account
    var sizes = PhotoSizes(db: db, photos: photos, account: account)
    for (hash, size) in bundle.photos {
      sizes.delivered[hash] = size
      if try db.isErased(photo: hash, for: account) {
        outcome.erasedPhotos.insert(hash)
      } else if let report = try sizes.acceptedReport(overfilledBy: hash, size: size) {
        sizes.delivered[hash] = nil
        let message =
          tr(
            "The photo \(hash.short) from \(account) was not taken. It has \(size.asByteSize), more than the report \(report.short) said, and would pass that report's cap. Find out what made it."
          )
        outcome.warnings.append(Warning(.photoLimit, message))
      } else if try Holdings(db: db, ledger: ledger).hold(hash, for: account) {
        outcome.tally.photosStored += 1
        outcome.newPhotos.insert(hash)
      }
    }
    outcome.photoCount = bundle.photos.count
    return sizes
  }

  private func recordVerdicts(
    on nextLines: () throws -> [VerifiedLine]?, by recorder: VerdictRecorder,
    _ outcome: inout Outcome
  ) throws {
    let header = bundle.plan.header
    let verifier = try OperationVerifier(
      for: sender.account, with: header.sender, db, depot: identity)
    let isUnchanged = bundle.plan.verifier.map(verifier.confirms) ?? false
    while let lines = try nextLines() {
      for earlier in lines {
        // Since the import was planned, a form may have been added, or the line's signer enrolled.
        let line = isUnchanged && earlier.isTrusted ? earlier : verifier.verify(earlier.signed)
        let (verdict, isRepeat) = try recorder.record(line, broughtBy: header.deviceID)
        if case .trusted(let operation, _) = line.submission,
          let xml = operation.submission?.sha256,
          outcome.newPhotos.remove(xml) != nil
        {
          outcome.tally.photosStored -= 1
        }
        guard !isRepeat else {
          outcome.tally.duplicates += 1
          continue
        }
        outcome.tally.count(verdict)
        if verdict.status == .conflict, let id = line.operationID {
          outcome.unsettled.append((id, verdict))
        }
      }
      try environment.stopIfCancelled()
    }
    outcome.rejudged = recorder.rejudged
  }
}
