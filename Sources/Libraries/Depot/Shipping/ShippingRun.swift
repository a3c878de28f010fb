import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Decides what goes onto one stick for an archive, and in which files.
final class ShippingRun {
  private let store: DepotStore
  private let identity: DepotIdentity
  private let photos: any PhotoStorage
  private let tools: MediaTools
  private var archive: KnownArchive
  private let outbox: Outbox
  private let options: ExportOptions
  private let ledgerLength: Int
  private var result = ShippingResult()
  private let keys: DepotKeys
  private let refilled: [Checkpoint]
  private var budget: StickBudget

  private var environment: Environment { tools.environment }
  private var state: KnownArchive.State { archive.state }

  init(
    store: DepotStore, identity: DepotIdentity, photos: any PhotoStorage, tools: MediaTools,
    to archive: KnownArchive, outbox: Outbox, options: ExportOptions
  ) throws {
    self.store = store
    self.identity = identity
    self.photos = photos
    self.tools = tools
    self.archive = archive
    self.outbox = outbox
    self.options = options
    (ledgerLength, keys, refilled) = try store.read {
      try ($0.ledgerLength(), identity.publicKeys($0), $0.refilledStates())
    }
    budget = try StickBudget(for: outbox, options: options, tools: tools)
  }

  func run() throws -> ShippingResult {
    let present = try tidyStick()
    budget = try StickBudget(for: outbox, options: options, tools: tools)
    let unconfirmed = RangeSet((state.wanted.first ?? state.confirmed)..<ledgerLength)
    let due = unconfirmed.subtracting(present)
    result.alreadyThere = count(in: unconfirmed.intersection(present))
    // What no stick has yet goes first. The rest follows if there is room, in case a stick is lost.
    let fresh = due.subtracting(RangeSet(0..<(state.resumeAt ?? 0)))
    let stop = try write(fresh, isFresh: true)
    if stop == nil { _ = try write(due.subtracting(fresh), isFresh: false) }
    if unconfirmed.isEmpty { try checkIn() }
    result.remaining += count(in: fresh.subtracting(RangeSet(0..<(stop ?? ledgerLength))))
    if stop != nil {
      let message = tr("Not everything fits. Ship again to another stick, which goes on from here.")
      result.warnings.append(Warning(.mediumFull, message))
    }
    archive.state.resumeAt = stop
    try store.write { try $0.save(archive) }
    return result
  }

  /// Removes this depot's files that are damaged or of no more use, and returns what the others have.
  private func tidyStick() throws -> RangeSet<Int> {
    var present = RangeSet<Int>()
    var stale: [Path] = []
    for path in try environment.files.list(outbox.folder) {
      let name = path.name.lowercased()
      guard let own = try store.read({ try $0.shipment(named: name, to: archive.keys.id) }) else {
        continue
      }
      let covered = own.covers(given: state)
      // It may hold a report that has been erased since, or be signed with keys that are refused.
      let isOutdated = try store.read { db in
        try db.hasErasures(since: own.ledgerLength)
          || db.keysReplacedAt().map { $0 >= own.ledgerLength } == true
      }
      if try !covered.isEmpty && !isOutdated && Medium.matchesName(path, environment) == true {
        present.insert(contentsOf: covered)
      } else {
        stale.append(path)
      }
    }
    result.warnings += Medium.remove(stale, environment.files)
    return present
  }

  /// The positions in a stretch that are to be sent.
  private func positions(in stretch: Range<Int>) -> some Sequence<Int> {
    let new = stretch.clamped(to: state.confirmed..<Int.max)
    return [AnySequence(state.wanted.filter(stretch.contains)), AnySequence(new)].joined()
  }

  private func count(in stretches: RangeSet<Int>) -> Int {
    state.wanted.count(where: stretches.contains)
      + stretches.ranges.reduce(0) { $0 + $1.clamped(to: state.confirmed..<Int.max).count }
  }

  /// Returns the position at which the stick was full, if it was.
  private func write(_ stretches: RangeSet<Int>, isFresh: Bool) throws -> Int? {
    for stretch in stretches.ranges {
      var next = stretch.lowerBound
      while next < stretch.upperBound {
        let load = try store.read { try fill(next..<stretch.upperBound, isFresh: isFresh, $0) }
        guard let load else { break }
        guard !load.positions.isEmpty else { return next }
        try publish(load)
        next = load.positions.upperBound
      }
    }
    return nil
  }

  /// As much as one file and the stick can take. Nil if nothing in the stretch is to be sent.
  private func fill(_ stretch: Range<Int>, isFresh: Bool, _ db: DepotReadTransaction) throws
    -> ShipmentLoad?
  {
    guard positions(in: stretch).contains(where: { _ in true }) else { return nil }
    let finder = EntryContentsFinder(db: db, photos: photos)
    let load = try newLoad(from: stretch.lowerBound, db)
    let emptySize = load.size()
    for position in positions(in: stretch) {
      try environment.stopIfCancelled()
      var warnings: [Warning] = []
      var contents = try finder.contents(
        at: position, withEntry: position >= state.confirmed, warnings: &warnings)
      // A file that this stick could never take holds nothing else back. The archive asks for it.
      let fileBytes = contents.files.reduce(0) { $0 + $1.size }
      let alone = emptySize + load.size(adding: contents) - load.size()
      let isOversized = fileBytes > 0 && !budget.fitsAlone(alone)
      if isOversized { contents.files = [] }
      guard !load.isFull(for: contents), budget.fits(load.size(adding: contents)) else { break }
      try load.add(contents)
      result.warnings += warnings
      if isOversized, isFresh { noteLeftBehind(bytes: fileBytes) }
    }
    guard try db.ledgerHas(load.end.checkpoint) else {
      throw SatchelError.storeDamaged(tr("the ledger's tree cannot be read."))
    }
    return load
  }

  private func newLoad(from position: Int, _ db: DepotReadTransaction) throws -> ShipmentLoad {
    try ShipmentLoad(
      from: position, after: db.frontier(at: max(position, state.confirmed)),
      erasedPhotos: db.erasedPhotos(since: position),
      extraBytes: ContainerSize.of(keys.changes) + refilled.json.compact.count)
  }

  private func noteLeftBehind(bytes: Int) {
    result.remaining += 1
    let warning = Warning(
      .mediumFull,
      tr("A photo or a form needs more room than this stick has: \(bytes.asByteSize)."),
      remedy: .advice(tr("The head office asks for it again. Use a larger stick then.")))
    if !result.warnings.contains(where: { $0.remedy == warning.remedy }) {
      result.warnings.append(warning)
    }
  }

  /// With nothing to send, an empty file tells the archive so, and gets a receipt.
  private func checkIn() throws {
    let load = try store.read { try newLoad(from: ledgerLength, $0) }
    if budget.fits(load.size()) { try publish(load) }
  }

  private func publish(_ load: ShipmentLoad) throws {
    let writer = ShipmentWriter(
      store: store, identity: identity, photos: photos, environment: environment, archive: archive,
      ledgerLength: ledgerLength, keys: keys, refilled: refilled)
    let file = try writer.write(load, to: outbox, parityPercent: options.parityPercent) {
      result.warnings.append($0)
    }
    budget.spend(onFileOf: file.size)
    result.files.append(file.path)
    result.bytes +=
      file.size + ((try? environment.files.status(of: file.path + ".parity"))?.size ?? 0)
    result.entries += load.entryCount
    result.photos += load.files.count(where: \.isPhoto)
  }
}
