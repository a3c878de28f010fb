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

  func take(from finds: [Medium.Find], isDryRun: Bool) throws -> Outcome {
    var outcome = Outcome()
    var receipts: [Receipt] = []
    for find in finds {
      let isNamedSo = find.path.fileExtension == FileKind.archiveReceipt.fileExtension
      do {
        if let receipt = try open(find.path) {
          receipts.append(receipt)
        } else {
          outcome.others.append(find)
        }
      } catch let error as SatchelError where error.code != .cancelled {
        // One stick can carry the receipts of several depots.
        if !isNamedSo || find.path == find.root {
          outcome.others.append(find)
        } else if error.code != .notForThisDepot {
          outcome.warnings.append(Warning(error).located(in: "\(find.path)"))
        }
      }
    }
    try store.dryRun(if: isDryRun) { store in
      for receipt in receipts.sorted(by: { $0.header.number > $1.header.number }) {
        let isKnown = try store.write { try apply(receipt, $0, &outcome) }
        if isKnown, !isDryRun { outcome.warnings += tidy(after: receipt) }
      }
    }
    return outcome
  }

  /// Nil if it is another kind of file.
  private func open(_ path: Path) throws -> Receipt? {
    guard path.fileExtension != FileKind.bundle.fileExtension else { return nil }
    let file = try InboundFile(path, key: .identity(identity.keys.identity), tools: tools)
    let manifest = file.container.manifest
    guard manifest.kind == .archiveReceipt, manifest.depotID == identity.id,
      manifest.addressee == identity.id.description
    else { return nil }
    try file.checkWhole()
    return try Receipt(
      path: path, archive: manifest.sender.partyID,
      header: ArchiveReceiptHeader(json: manifest.fields),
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
    try db.save(archive)
    outcome.applied += 1
    if let warning = archive.forkWarning { outcome.warnings.append(warning) }

    let recorder = ErasureRecorder(
      db: db, ledger: try Ledger(db, tools.environment), depot: identity)
    for notice in try receipt.notices.compactMap(recorder.takeBack) {
      let problem = tr(
        "The head office has returned the notice that the report \(notice.reportID.short) was erased, so it is erased here again."
      )
      outcome.warnings.append(Warning(.reportErased, problem, remedy: .backUp))
    }
    return true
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
