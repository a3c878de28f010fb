import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import Synchronization

/// Takes one device's delivery into the store: photos onto the disk, then one commit.
struct Intake {
  struct Outcome {
    var tally = ImportTally()
    var baseUnknown: [OperationID] = []
    var rejudged: [(id: OperationID, verdict: Verdict)] = []
    var warnings: [Warning] = []
    var photoCount = 0

    /// About how much of a receipt its verdicts and holdings take.
    var verdictBytes: Int {
      let operations = tally.accepted + tally.conflicts + tally.rejected + tally.duplicates
      return operations * ReceiptRoom.bytesForVerdict + photoCount * ReceiptRoom.bytesForHolding
    }
  }

  private typealias DeliveredPhoto = (hash: Digest, size: Int)

  /// Small enough that all cores have work even in a bundle of one page.
  private static let bytesInBatch = 40_000

  private let depot: DepotEngine
  private let isDryRun: Bool

  init(_ depot: DepotEngine, isDryRun: Bool) { (self.depot, self.isDryRun) = (depot, isDryRun) }

  private var store: DepotStore { depot.store }

  /// Whether the sender is enrolled, or can be.
  ///
  /// - Parameter isVouchedFor: A person at the depot has the device's own folder in hand.
  func admits(_ header: BundleHeader, isVouchedFor: Bool) throws -> Bool {
    guard header.checkpoint.depotID == depot.id, header.checkpoint.isSigned(by: depot.signingKey)
    else {
      throw SatchelError(
        .signatureInvalid,
        "It returns a checkpoint that this depot did not sign, so nothing in it was used.",
        hint: "Find out where the file came from. No device that this depot invited would make it.")
    }
    guard let device = try store.device(header.deviceID) else {
      return try isVouchedFor || invite(of: header) != nil
    }
    guard device.signingKey == header.sender, device.account.folded == header.account.folded
    else {
      throw SatchelError(
        .signatureInvalid,
        "It claims the account \(header.account), but its device is enrolled for \(device.account).",
        hint: "Find out who made it, and consider `satchel depot revoke \(device.id.short)`.")
    }
    return true
  }

  func take(_ delivery: some Delivery, isFirstOfDevice: Bool) throws -> Outcome {
    let header = delivery.header
    // A depot that was put back may have the account again in another spelling.
    let account =
      try store.device(header.deviceID)?.account ?? AccountBook(store)[header.account]?.name
      ?? header.account
    let photos = try storePhotos(of: delivery, for: account)
    return try store.change { ledger in
      var outcome = Outcome()
      if try store.device(header.deviceID) == nil { try enrol(header, ledger) }
      let entry = try ledger.append(
        .bundle,
        ["deviceId": header.deviceID, "bundleId": delivery.id, "exportNumber": header.exportNumber])
      let isRepeat = try store.hasImported(bundle: delivery.id, from: header.deviceID)
      try store.record(bundle: delivery.id, from: header.deviceID, changed: entry)
      let sizes = try hold(photos, for: account, ledger, &outcome)
      let hearing = try Hearing(depot, account: account, photoSizes: sizes, ledger)
      try judgeOperations(of: delivery, hearing, &outcome)
      outcome.rejudged = hearing.rejudged
      let isLost = try !store.ledgerHas(header.checkpoint.checkpoint)
      hearing.devices[header.deviceID]?.contact.note(
        header, isLost: isLost, startsImport: isFirstOfDevice, at: ledger.time)
      // A stick that turns up again says nothing of whether its device is still at work.
      if !isRepeat { hearing.devices[header.deviceID]?.contact.lastHeard = ledger.time }
      try hearing.finish()
      return outcome
    }
  }

  private func invite(of header: BundleHeader) throws -> AccountToken? {
    let hash = Digest(of: Bytes(header.token))
    return try store.openInvites().first {
      $0.hash == hash && $0.account.isIdentical(with: header.account)
    }
  }

  private func enrol(_ header: BundleHeader, _ ledger: Ledger) throws {
    if let invite = try invite(of: header) { try store.use(invite: invite, for: header.deviceID) }
    var book = try AccountBook(store)
    let account = try book.ensure(Invitee(account: header.account), ledger)
    try depot.enrol(
      header.sender, recipient: header.recipient.description, for: account, ledger)
  }

  /// Returns the photos that the delivery brought, all of them durable.
  private func storePhotos(of delivery: some Delivery, for account: String) throws
    -> [DeliveredPhoto]
  {
    let header = delivery.header
    let photos = depot.photos
    let isDryRun = isDryRun
    let isResumed = try store.wasInterrupted(bundle: delivery.id, from: header.deviceID)
    let alreadyHeld = Mutex(Set<Digest>())
    var delivered: [DeliveredPhoto] = []
    try photos.withBatch { batch in
      do {
        try delivery.readPhotos(
          wanted: { hash in
            guard try store.holds(hash, for: account), let size = try photos.size(of: hash) else {
              return true
            }
            if isResumed {
              delivered.append((hash, size))
            } else {
              alreadyHeld.withLock { _ = $0.insert(hash) }
            }
            return !isResumed
          },
          consume: { hash, content in
            // A photo that is held is still read, so that a failing stick is noticed. So is the
            // depot's copy: the device is about to be told that it can let go of its own.
            if isDryRun
              || (alreadyHeld.withLock({ $0.contains(hash) })
                && photos.condition(of: hash) == .whole)
            {
              return try Digest(reading: content)
            }
            return try batch.stage(content, expecting: hash)
          }, delivered: { delivered.append(($0, $1)) })
      } catch let error as SatchelError where error.code == .cancelled && !isDryRun {
        try batch.commit()
        try store.change { ledger in
          var unreported = Outcome()
          _ = try hold(delivered, for: account, ledger, &unreported)
          try store.record(bundle: delivery.id, from: header.deviceID, changed: nil)
        }
        throw error
      }
      try batch.commit()
    }
    return delivered
  }

  /// Returns the real sizes of the account's photos, these among them.
  private func hold(
    _ photos: [DeliveredPhoto], for account: String, _ ledger: Ledger, _ outcome: inout Outcome
  ) throws -> PhotoSizes {
    var sizes = PhotoSizes(store: store, photos: depot.photos, account: account)
    for (hash, size) in photos {
      sizes.delivered[hash] = size
      if let report = try sizes.acceptedReport(overfilledBy: hash, size: size) {
        sizes.delivered[hash] = nil
        let message =
          "The photo \(hash.short) from \(account) was not taken. It has \(size.asByteSize), more than the report \(report.short) said, and would pass that report's cap. Find out what made it."
        outcome.warnings.append(Warning(.photoLimit, message))
      } else if try store.hold(hash, for: account, ledger) {
        outcome.tally.photosStored += 1
      }
    }
    outcome.photoCount = photos.count
    return sizes
  }

  /// Signatures and forms are checked on all cores, and the verdicts given in one ordered pass.
  private func judgeOperations(
    of delivery: some Delivery, _ hearing: Hearing, _ outcome: inout Outcome
  ) throws {
    let examiner = hearing.examiner
    let header = delivery.header
    var page = ArraySlice<SignedLine>()
    var done = 0
    // Well ahead, so that the cores keep verifying while the database waits for its disk.
    try workInOrder(
      ahead: 8 * coreCount,
      next: { () -> ArraySlice<SignedLine>? in
        while page.isEmpty {
          guard let lines = try delivery.nextPage() else { return nil }
          page = lines[...]
        }
        var bytes = 0
        let batch = page.prefix { line in
          defer { bytes += line.line.count }
          return bytes < Self.bytesInBatch
        }
        page = page.dropFirst(batch.count)
        return batch
      }, work: { $0.map(examiner.examine) },
      consume: { lines in
        for line in lines {
          let (verdict, isRepeat) = try hearing.hear(line, from: header.deviceID)
          if isRepeat { outcome.tally.duplicates += 1 } else { outcome.tally.count(verdict) }
          if !isRepeat, verdict == .conflict(.baseUnknown), let id = line.operationID {
            outcome.baseUnknown.append(id)
          }
        }
        done += lines.count
        try depot.environment.report(
          ProgressEvent(
            "Judging the operations of \(header.account)", done: done, countsBytes: false))
      })
  }
}

extension DeviceContact {
  fileprivate mutating func note(
    _ header: BundleHeader, isLost: Bool, startsImport: Bool, at time: Timestamp
  ) {
    if startsImport { (returned, lost) = ([], []) }
    let checkpoint = header.checkpoint.checkpoint
    if !(returned + lost).contains(checkpoint) {
      if isLost { lost.append(checkpoint) } else { returned.append(checkpoint) }
    }
    // Only a higher number is news of the device itself (F4).
    guard header.exportNumber > exportNumber else { return }
    exportNumber = header.exportNumber
    appVersion = header.appVersion
    reads = header.reads
    understands = header.understands
    isClockAhead = header.deviceTime > time.adding(days: 1)
  }
}
