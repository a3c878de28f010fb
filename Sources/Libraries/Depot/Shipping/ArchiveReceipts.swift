import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Takes in an archive's receipts, which an import finds among the bundles (H6).
struct ArchiveReceipts {
  struct Outcome {
    /// The files that are something else.
    var others: [Medium.Find] = []
    var applied = 0
    var warnings: [Warning] = []
  }

  private struct Receipt {
    let path: Path
    let archive: PartyID
    let header: ArchiveReceiptHeader
    let notices: [SignedLine]
  }

  let store: DepotStore
  let identity: DepotIdentity
  let tools: MediaTools

  func apply(among finds: [Medium.Find], isDryRun: Bool) throws -> Outcome {
    let candidates = finds.filter { $0.path.fileExtension != FileKind.bundle.fileExtension }
    let (receipts, refusals) = try identity.inbox(of: .archiveReceipt, tools).open(candidates, read)
    // Any other file may yet be a bundle, and one that a person named is refused with the bundles.
    let refused = refusals.filter {
      $0.find.path.fileExtension == FileKind.archiveReceipt.fileExtension
        && $0.find.path != $0.find.root
    }
    let dealtWith = Set(receipts.map(\.path) + refused.map(\.find.path))
    var outcome = Outcome(others: finds.filter { !dealtWith.contains($0.path) })
    // One stick can carry the receipts of several depots.
    for refusal in refused where !refusal.isForAnother {
      outcome.warnings.append(Warning(refusal.error).located(in: "\(refusal.find.path)"))
    }
    try store.dryRun(if: isDryRun) { store in
      for receipt in receipts.sorted(by: { $0.header.number > $1.header.number }) {
        let isKnown = try store.write { try apply(receipt, $0, &outcome) }
        if isKnown, !isDryRun { outcome.warnings += tidy(after: receipt) }
      }
    }
    return outcome
  }

  private func read(_ file: InboundFile, _ find: Medium.Find) throws -> Receipt {
    try file.checkWhole()
    return try Receipt(
      path: find.path, archive: file.container.manifest.sender.partyID,
      header: file.header { try ArchiveReceiptHeader(json: $0.fields) },
      notices: file.container.pages(of: .erasures).prefix(1).flatMap(file.container.signedLines))
  }

  /// Returns whether it is from an archive that this depot has shipped to.
  private func apply(_ receipt: Receipt, _ db: DepotWriteTransaction, _ outcome: inout Outcome)
    throws -> Bool
  {
    guard var archive = try db.archives().first(where: { $0.keys.id == receipt.archive }) else {
      let problem = tr("\(receipt.path) is from a head office that this depot has not shipped to.")
      let advice = tr("Ship to it once, and then import this stick again.")
      outcome.warnings.append(Warning(.otherArchive, problem, remedy: .advice(advice)))
      return false
    }
    let header = receipt.header
    guard header.number > archive.state.heard else { return true }
    archive.state = try Self.state(after: header, db)
    archive.state.lastReceipt = tools.environment.now()
    archive.state.lostEntries = header.lostEntries
    archive.state.owesErasure = header.owesErasure == true
    // The release that began to erase rows of the plan is the first that writes this field.
    archive.state.erasesRows = header.owesErasure != nil
    try db.save(archive)
    outcome.applied += 1
    if let warning = archive.forkWarning { outcome.warnings.append(warning) }

    let recorder = ErasureRecorder(
      db: db, ledger: try Ledger(db, tools.environment), depot: identity)
    outcome.warnings += try recorder.takeBack(receipt.notices, telling: Self.words(onErased:))
    return true
  }

  static func words(onErased report: ReportID) -> String {
    tr(
      "The head office has returned the notice that the report \(report.short) was erased, so it is erased here again."
    )
  }

  /// Goes by the history that this ledger continues, or else by the one that shares most with it.
  private static func state(after header: ArchiveReceiptHeader, _ db: DepotReadTransaction) throws
    -> KnownArchive.State
  {
    let fits = try header.histories.map { history in
      let common = try history.checkpoints.first(where: db.ledgerHas)
      return (
        history, isContinued: common == history.checkpoints.first, length: common?.length ?? 0
      )
    }
    let continued = fits.filter(\.isContinued)
    guard
      let (history, isContinued, length) = (continued.isEmpty ? fits : continued).max(by: {
        $0.length < $1.length
      })
    else { return KnownArchive.State(heard: header.number) }
    return KnownArchive.State(
      heard: header.number, confirmed: length,
      wanted: Set(history.wanted.filter { $0 < length }).sorted(),
      isKeptApart: history.isKeptApart || !isContinued)
  }

  /// Removes a receipt, and the shipments beside it that it answers.
  private func tidy(after receipt: Receipt) -> [Warning] {
    let files = tools.environment.files
    let answers = Set(receipt.header.answers)
    let answered = ((try? files.list(receipt.path.folder)) ?? []).filter {
      $0.fileExtension == FileKind.shipment.fileExtension && answers.contains($0.name.lowercased())
    }
    return Medium.remove(answered + [receipt.path], files)
  }
}
