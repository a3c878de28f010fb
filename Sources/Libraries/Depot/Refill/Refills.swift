import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Takes back from a head office what a restore has lost (H10, H11). An import finds the files among
/// the bundles, and holds the transfer lock.
struct Refills {
  struct Outcome {
    /// The files that are something else.
    var others: [Medium.Find] = []
    var tally = RefillTally()
    var warnings: [Warning] = []
  }

  private struct Part {
    let path: Path
    let archive: PartyID
    let header: RefillHeader
    /// Those that the archive once followed, and that the depot's shipments have lacked since.
    let keyChanges: [KeyChange]
    let contents: LedgerFile
  }

  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let tools: MediaTools
  let options: ImportOptions

  private var environment: Environment { tools.environment }

  func apply(among finds: [Medium.Find]) throws -> Outcome {
    var outcome = Outcome()
    var own: [Medium.Find] = []
    for find in finds {
      let isNamed = find.path.fileExtension == FileKind.refill.fileExtension
      let isBundle = find.path.fileExtension == FileKind.bundle.fileExtension
      switch isBundle
        ? nil : try? RefillHeader.isFor(identity.id, environment.files.open(find.path))
      {
      case true?: own.append(find)
      // One stick can carry those of several depots.
      case false?: break
      case nil: if isNamed { own.append(find) } else { outcome.others.append(find) }
      }
    }
    guard !own.isEmpty, !options.isDryRun else { return outcome }
    var hasAgreed = false
    for part in try open(own, &outcome).sorted(on: \.header.start.length) {
      do {
        try apply(part, hasAgreed: &hasAgreed, &outcome)
        outcome.warnings += Medium.remove([part.path], environment.files)
      } catch let error as SatchelError
        where error.refusesOneFile || [.confirmationNeeded, .otherArchive].contains(error.code)
      {
        outcome.warnings.append(Warning(error).located(in: "\(part.path)"))
        if error.code == .confirmationNeeded { break }
      }
    }
    return outcome
  }

  private func open(_ finds: [Medium.Find], _ outcome: inout Outcome) throws -> [Part] {
    var identity = identity
    var (parts, refusals) = try identity.inbox(of: .refill, tools).open(finds, read)
    if refusals.contains(where: \.isForAnother), identity.sheetIdentity == nil,
      let code = try options.askForRecoveryCode()
    {
      identity.sheetIdentity = code.identity
      (parts, refusals) = try identity.inbox(of: .refill, tools).open(finds, read)
    }
    if refusals.contains(where: \.isForAnother) {
      let problem =
        identity.sheetIdentity == nil
        ? tr(
          "The head office has sent back what this depot has lost. It opens only with the recovery sheet."
        )
        : tr(
          "The head office has sent back what this depot has lost, for another recovery sheet. If that is lost, have it trust this depot again."
        )
      outcome.warnings.append(Warning(.refillWaiting, problem, remedy: .importRefill))
    }
    for refusal in refusals where !refusal.isForAnother {
      outcome.warnings.append(Warning(refusal.error).located(in: "\(refusal.find.path)"))
    }
    return parts
  }

  private func read(_ file: InboundFile, _ find: Medium.Find) throws -> Part {
    let header = try file.header { try RefillHeader(json: $0.fields) }
    let keyChanges = try file.header { try $0.fields.keyChanges() }
    return Part(
      path: find.path, archive: file.container.manifest.sender.partyID, header: header,
      keyChanges: keyChanges,
      contents: try LedgerFile(file, from: header.start, to: header.end))
  }

  private func apply(_ part: Part, hasAgreed: inout Bool, _ outcome: inout Outcome) throws {
    let header = part.header
    guard let (parting, keys) = try store.read({ try place(part, $0) }) else { return }
    if !keys.haveSigned(header.checkpoint) {
      try LostKeyChanges(store: store, identity: identity)
        .learn(from: part.keyChanges, isDryRun: false)
    }
    let shipped = try part.contents.readLedger()
    guard header.checkpoint.depotID == identity.id, keys.haveSigned(header.checkpoint),
      header.proves(shipped)
    else {
      throw SatchelError(
        .signatureInvalid,
        tr("It is not part of a ledger that this depot signed, so nothing in it was used."),
        hint: tr("Tell the head office."))
    }
    if !hasAgreed, !header.checkpoint.isSigned(by: keys.signingKey) {
      try askAboutOldKeys(shipped)
      hasAgreed = true
    }
    let wanted = shipped.entries.flatMap(\.records).filter { $0.kind == .file }.map(\.hash)
    let stored = try part.contents.storeFiles(
      Set(wanted), in: photos, threads: InboundFile.usualThreads)
    // Each entry is taken once, so a part is taken whole or not at all.
    guard part.contents.damaged.isEmpty else {
      throw SatchelError.damaged(tr("It is damaged or cut off."))
    }
    try store.write { db in
      let recorder = try RefillRecorder(
        LostRecords(in: part.contents, photos: stored), partingAt: parting, db, identity, photos,
        environment)
      try recorder.record(shipped.entries, of: header)
      outcome.tally = outcome.tally + recorder.tally
      outcome.warnings += recorder.warnings
      for var archive in try db.archives() where archive.keys.id == part.archive {
        archive.state.lostEntries = max(0, archive.state.lostEntries - shipped.entries.count)
        try db.save(archive)
      }
    }
  }

  /// Where its ledger parts from the depot's own. Nil if it has been taken before.
  private func place(_ part: Part, _ db: DepotReadTransaction) throws -> (Int, DepotKeys)? {
    guard try db.archives().contains(where: { $0.keys.id == part.archive }) else {
      throw SatchelError(
        .otherArchive, tr("It is from a head office that this depot has not shipped to."),
        hint: tr("Ship to it once, and then import this stick again."))
    }
    let (start, end) = (part.header.start.checkpoint, part.header.end)
    guard try db.parting(ofRefilled: end) == nil, try !db.ledgerHas(end) else { return nil }
    guard let parting = try db.ledgerHas(start) ? start.length : db.parting(ofRefilled: start)
    else {
      throw SatchelError(
        .shipmentEarly, tr("It follows a part that has not arrived."),
        hint: tr("Import that first. If it is lost, ship again, and the head office sends it anew.")
      )
    }
    return (parting, try identity.publicKeys(db))
  }

  /// Whoever has the old keys could have shipped it (K5).
  private func askAboutOldKeys(_ shipped: ShippedLedger) throws {
    let time = shipped.entries.last?.time.readable ?? ""
    let question = tr(
      "The head office has sent back work that the depot's old keys signed, up to \(time). Take it only if the head office has imported no shipment that a thief could have made."
    )
    guard try !options.agreesToOldKeys(question) else { return }
    throw SatchelError(.confirmationNeeded, question, remedy: .importOldKeysRefill)
  }
}
