import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Enters one shipment in one history, within one transaction. Its files are durable already.
final class ShipmentRecorder {
  private let db: ArchiveWriteTransaction
  private let shipment: Shipment
  private let needs: Needs
  private let keys: DepotKeys
  private var history: History
  private(set) var tally = ArchiveTally()
  /// The lines that have their hash, and lack the signature that they need.
  private(set) var invalid: [NamedRecord] = []
  private var arrived = Set<Needs.Key>()
  private var namedPhotos = Set<Digest>()
  /// Those that only an erased report may need.
  private var doubtfulPhotos = Set<Digest>()

  init(
    _ shipment: Shipment, _ needs: Needs, keys: DepotKeys, in history: History,
    _ db: ArchiveWriteTransaction
  ) {
    self.keys = keys
    self.db = db
    self.shipment = shipment
    self.needs = needs
    self.history = history
  }

  /// Returns the history as it then is.
  func record(
    _ shipped: ShippedLedger, forms: [CheckedRecord], storedFiles: Set<Digest>, at time: Timestamp
  ) throws
    -> History
  {
    let entries = shipped.entries(from: min(history.length, shipped.length))
    history.advance(at: time)
    try append(entries, edges: shipped.edges)
    try saveForms(forms)
    let verifier = try RecordVerifier(for: history, depot: keys, db)
    if history.state == .current {
      let late = forms.filter { needs.lateRecords.contains($0.named.hash) }

      try AnswerMigrator(db: db, history: history, catalog: verifier.catalog)
        .follow(entries, late: late.map(\.named.hash))
    }
    try saveRecords(checkedBy: verifier)
    try noteWhatIsMissing()
    try saveFiles(storedFiles)
    try carryOutErasures(in: entries)
    try db.update(history)
    return history
  }

  private func append(_ entries: ArraySlice<LedgerLine>, edges: [MerkleFrontier]) throws {
    guard !entries.isEmpty else { return }
    try db.append(entries, edges: edges.filter { $0.length > history.length }, to: history)
    let changes = ReportChange.all(in: entries).filter { !needs.erasedReports.contains($0.id) }
    try db.apply(changes, to: history)
    history.length += entries.count
    history.signed = shipment.header.checkpoint
    if history.state == .setAside { history.state = .apart }
    tally.entries = entries.count
  }

  private func saveForms(_ forms: [CheckedRecord]) throws {
    guard !forms.isEmpty else { return }
    // The XForm beside a form is not under its hash, so a second history must not replace it.
    let protected =
      history.state == .current
      ? [] : try db.publishedForms(atDepot: history.depot).map(\.form.hash)
    try save(forms.filter { !protected.contains($0.named.hash) })
    arrived.formUnion(forms.map { Needs.Key(kind: .form, hash: $0.named.hash) })
    // Tables have left out the reports on a form that had not arrived.
    if forms.contains(where: { needs.lateRecords.contains($0.named.hash) }) {
      try db.markAllChanged(in: history)
    }
  }

  /// The next pages are verified while the database takes this one.
  private func saveRecords(checkedBy verifier: RecordVerifier) throws {
    let pages = NamedRecord.Kind.allCases.filter { $0 != .form }.flatMap { kind in
      (kind.section.map(shipment.contents.pages) ?? []).map { (kind, $0) }
    }
    var seen = Set<Needs.Key>()
    try workInOrder(on: pages) { [container = shipment.file.container, needs] kind, page in
      try container.signedLines(on: page).compactMap { signed in
        needs.naming(signed.line, as: kind).map { ($0, verifier.check(signed, named: $0)) }
      }
    } consume: { results in
      let first = results.filter {
        seen.insert(Needs.Key(kind: $0.0.kind, hash: $0.0.hash)).inserted
      }
      invalid += first.filter { $0.1 == nil }.map(\.0)
      try save(first.compactMap(\.1))
    }
  }

  private func save(_ records: [CheckedRecord]) throws {
    let kept = records.filter { !needs.isErased($0.named) }
    try db.save(kept, in: history)
    for record in kept {
      arrived.insert(Needs.Key(kind: record.named.kind, hash: record.named.hash))
      namedPhotos.formUnion(record.photos)
      if record.named.kind == .operation { tally.operations += 1 }
    }
    for record in records where needs.isErased(record.named) {
      doubtfulPhotos.formUnion(record.photos)
    }
  }

  private func noteWhatIsMissing() throws {
    var missing: [NamedRecord] = []
    var late: [NamedRecord] = []
    for (key, record) in needs.records where !needs.isErased(record) {
      switch (arrived.contains(key), needs.lateRecords.contains(key.hash)) {
      case (false, false): missing.append(record)
      case (true, true): late.append(record)
      default: break
      }
    }
    try db.want(missing, in: history)
    try db.stopWanting(late.map(\.hash), in: history)
    try db.markChanged(late.compactMap(\.report), in: history)
  }

  private func saveFiles(_ stored: Set<Digest>) throws {
    let known = try db.files(Set(needs.files.keys).union(namedPhotos), in: history)
    let held = Set(known.filter { $0.state == .held }.map(\.hash))
    var changes = needs.files.filter { !held.contains($0.key) }.map { hash, position in
      KeptFile(hash: hash, position: position, state: stored.contains(hash) ? .held : .wanted)
    }

    // Another report has the same photo as one that was erased.
    for file in known where file.state == .erased && needs.files[file.hash] == nil {
      changes.append(KeptFile(hash: file.hash, position: file.position, state: .wanted))
    }
    try db.save(changes, in: history)
    let new = changes.filter { $0.state == .held }.map(\.hash)
    try db.cancelRemovals(of: new, atDepot: history.depot)
    // A restored depot can have got a photo again that its former history had erased.
    let unknown = stored.subtracting(known.map(\.hash))
    let erasedElsewhere = try db.states(of: unknown, atDepot: history.depot).filter {
      $0.state == .erased
    }
    doubtfulPhotos.formUnion(erasedElsewhere.map(\.hash))
    tally.photos = new.count
    // A table exported earlier lacks these photos, so their reports have changed.
    let late = new.filter { !namedPhotos.contains($0) || needs.lateFiles.contains($0) }
    try db.markChanged(db.reports(naming: late, atDepot: history.depot).map(\.report), in: history)
  }

  private func carryOutErasures(in entries: ArraySlice<LedgerLine>) throws {
    let eraser = ArchiveEraser(db: db, history: history)
    // Whoever has a stolen backup can make a second history, and must not be able to erase by it.
    if history.state == .current { tally.erasures = try eraser.carryOut(entries) }
    // An old file says nothing of what the depot holds now.
    var letGo = try shipment.contents.erasedFiles()
    if entries.isEmpty {
      letGo = Set(try db.files(letGo, in: history).filter { $0.state == .wanted }.map(\.hash))
    }
    if history.state != .current {
      let states = try db.states(of: letGo, atDepot: history.depot)
      letGo.subtract(states.filter { $0.isCurrent && $0.state != .erased }.map(\.hash))
    }
    try eraser.letGo(of: doubtfulPhotos.union(letGo))
  }
}
