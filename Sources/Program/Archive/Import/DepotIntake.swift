import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform

/// Takes in one depot's shipments, while the caller holds that depot.
///
/// Each goes through the same steps: its ledger is checked and placed, its files are made durable,
/// and then one transaction records it. So the records never tell of a file that is not there.
final class DepotIntake {
  /// The last shipment that it has placed, and the history that this belongs to.
  private(set) var latest: (shipment: Shipment, history: Int)?
  private(set) var depot: TrustedDepot
  private let store: ArchiveStore
  private let files: ArchiveFiles
  private let environment: Environment

  init(of depot: TrustedDepot, store: ArchiveStore, files: ArchiveFiles, _ environment: Environment)
  {
    self.depot = depot
    self.store = store
    self.files = files
    self.environment = environment
  }

  /// Fails unless those keys speak for the depot. New ones hold even if their file is then refused.
  func follow(_ told: DepotKeys) throws {
    let keys = try DepotAdmission.keys(of: depot, following: told)
    guard keys != depot.keys || depot.isVouchedAnew else { return }
    depot.pin(keys)
    _ = try store.write { try $0.save(depot) }
  }

  func record(_ shipment: Shipment, noting file: inout ArchivedFile) throws {
    let shipped = try shipment.contents.readLedger()
    let placement = try store.read {
      try Placement(of: shipped, among: $0.histories(of: depot), $0)
    }
    hear(shipment, placement)
    let history: History
    switch placement {
    case .within(let known): history = known
    case .forks(let parent, let position): history = try fork(parent, at: position)
    case .early, .stray:
      _ = try store.write { try $0.save(depot) }
      if case .early = placement { throw early(shipment) } else { throw stray }
    }
    latest = (shipment, history.number)
    try record(shipment, shipped, in: history, noting: &file)
  }

  /// Finishes any erasures, and brings the counts and views up to date.
  func finish() throws -> [Warning] {
    var warnings = try ArchiveScrubber(store: store, files: files).finish(&depot)
    let history = try store.write { db in
      var history = try db.currentHistory(of: depot)
      history.reports = try db.reportCount(of: history)
      try db.update(history)
      return history
    }
    do { try refreshViews(of: history) } catch let error
      where SatchelError(error).code != .cancelled
    {
      let problem =
        "The views of \(depot.name)'s forms are not up to date. \(SatchelError(error).message)"
      warnings.append(
        Warning(.serverFailed, problem, remedy: .advice("Its next import tries again.")))
    }
    return warnings
  }

  private func refreshViews(of history: History) throws {
    guard let views = store.database.views else { return }
    let photos = try files.of(depot.id)
    store.database.noteGrowth()
    try Readings(store: store, photos: photos, environment: environment).catchUp(in: history)
    store.database.noteGrowth()
    try views.refresh(store.read { try $0.entityLists(atDepot: depot.number) })
    let catalog = try store.read { try $0.catalog(of: history) }
    try views.refresh(
      LoadedForms(catalog, runner: store.forms, photos: photos), atDepot: depot.number)
  }

  private func hear(_ shipment: Shipment, _ placement: Placement) {
    let header = shipment.header

    depot.lastHeard = environment.now()
    let isCurrent: Bool
    switch placement {
    case .within(let history): isCurrent = history.state == .current
    case .early: isCurrent = true
    case .forks: isCurrent = false
    case .stray:
      isCurrent = false
      depot.stray = header.checkpoint
    }
    // A file that was written before the last receipt came back may be an old one.
    let isFresh = header.heard >= depot.receipts
    if isCurrent { depot.ledgerLength = max(header.ledgerLength, isFresh ? 0 : depot.ledgerLength) }
    // No number that a shipment gives may leave too few for later receipts.
    depot.receipts = max(depot.receipts, min(header.heard, 1 << 50))
  }

  private func fork(_ parent: History, at position: Int) throws -> History {
    try store.write { db in
      try Limit.histories.check(db.histories(of: depot).count + 1)
      let history = try db.insert(
        History(depot: depot.number, state: .apart, forkedAt: position, length: position))
      try db.copyBeginning(of: parent, to: history)
      try db.replayReports(of: history)
      return history
    }
  }

  private func record(
    _ shipment: Shipment, _ shipped: ShippedLedger, in history: History,
    noting file: inout ArchivedFile
  ) throws {

    let entries = shipped.entries(from: min(history.length, shipped.length))
    var needs = try store.read {
      try Needs(of: entries, offered: shipment.contents.fileHashes, in: history, $0)
    }
    let forms = try forms(in: shipment, needs)
    for form in forms { needs.addFiles(of: form) }
    let stored = try shipment.contents.storeFiles(
      Set(needs.files.keys), in: files.of(depot.id), threads: files.threads)

    var changed = depot
    let (recorder, after) = try store.write { db in
      let recorder = ShipmentRecorder(
        shipment, needs, keys: depot.keys ?? shipment.keys, in: history, db)
      let after = try recorder.record(
        shipped, forms: forms, storedFiles: stored, at: environment.now())
      if recorder.tally.erasures > 0 { changed.owesScrub = true }
      if let stray = changed.stray, try db.ledger(of: after, has: stray.checkpoint) {
        changed.stray = nil
      }
      try db.save(changed)
      return (recorder, after)
    }
    depot = changed

    file.tally = recorder.tally
    file.tally.repeats = shipped.entries.count - entries.count
    file.isAnswered = true
    if after.state == .apart { throw forked(at: after.forkedAt) }
    file.problem = problem(with: shipment, invalid: recorder.invalid)
    file.status = file.problem != nil ? .partial : shipment.file.wasRepaired ? .repaired : .imported
  }

  private func forms(in shipment: Shipment, _ needs: Needs) throws -> [CheckedRecord] {
    var seen = Set<Digest>()
    return try shipment.contents.pages(of: .forms).flatMap(shipment.file.container.signedLines)
      .compactMap {
        signed in
        guard let named = needs.naming(signed.line, as: .form), seen.insert(named.hash).inserted
        else {
          return nil
        }
        return RecordVerifier.form(signed, named: named)
      }
  }

  private func problem(with shipment: Shipment, invalid: [NamedRecord]) -> SatchelError? {
    if let first = invalid.first {
      return SatchelError(
        .signatureInvalid,
        "\(invalid.count.counted("record")) in it cannot be trusted, such as the \(first.kind.rawValue) at ledger entry \(first.position). The rest was used.",
        hint: "Have the depot check its store. The receipt asks for those records again.")
    }
    return shipment.contents.damaged.isEmpty
      ? nil
      : .damaged(
        "It is damaged or cut off. What was whole was used, and the receipt asks for the rest.")
  }

  private func early(_ shipment: Shipment) -> SatchelError {
    SatchelError(
      .shipmentEarly,
      "It begins at entry \(shipment.positions.lowerBound.grouped) of \(depot.name)'s ledger, and an earlier shipment has not arrived.",
      hint:
        "If that is on another stick, import it and then this one again. If it is lost, the depot sends it again once it has this receipt."
    )
  }

  private var stray: SatchelError {
    SatchelError(
      .ledgerForked,
      "\(depot.name) has signed a ledger that is not the one held here. This file does not show where the two part, so only its checkpoint is kept. The receipt asks for the rest.",
      remedy: .lookIntoFork)
  }

  private func forked(at position: Int) -> SatchelError {
    SatchelError(
      .ledgerForked,
      "It has a second history of \(depot.name), which parts from the other at entry \(position.grouped). It is kept apart, and no table shows it.",
      remedy: .lookIntoFork)
  }
}
