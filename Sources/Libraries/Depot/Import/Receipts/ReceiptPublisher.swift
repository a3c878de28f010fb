import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Puts receipts onto sticks, each as whole as the stick has room for. A copy that cannot be
/// written is a warning, since what was imported is safe without it.
final class ReceiptPublisher {
  /// A folder on a stick. Folders on one stick have the same `device`.
  private struct Place: Sendable {
    let outbox: Outbox
    let device: UInt64
  }

  private struct Copy: Sendable {
    let device: PartyID
    let receipt: IssuedReceipt
    let outbox: Outbox
  }

  private let builder: ReceiptBuilder
  private let store: DepotStore
  private let environment: Environment
  private let addressees: [Addressee]
  private var places: [Path: Place] = [:]
  private var rooms: [UInt64: StickRoom] = [:]
  private var warnings: [Warning] = []

  private var files: any FileSystem { environment.files }

  init(
    addressees: [Addressee], builder: ReceiptBuilder, store: DepotStore, _ environment: Environment
  ) {
    self.builder = builder
    self.store = store
    self.environment = environment
    self.addressees = addressees
  }

  /// - Parameter makeOutbox: Opens one of the addressees' folders.
  func run(makeOutbox: (Path) throws -> Outbox) throws -> WrittenReceipts {
    try openPlaces(makeOutbox)
    var written: [(device: PartyID, path: Path)] = []
    var notes: [Warning] = []
    var waiting = addressees[...]
    // Side by side, since most of the time goes in waiting for flushes. Only `issue` may use the
    // store meanwhile: one thread at a time runs it.
    let count = environment.receiptsAtOnce
    try workInOrder(ahead: count, threads: count) {
      try waiting.popFirst().map(issue)
    } work: { copies in
      try copies.map { (device: $0.device, outcome: try Self.write($0)) }
    } consume: { results in
      for (device, outcome) in results {
        written += outcome.receipts.map { (device, $0) }
        notes += outcome.warnings
      }
    }
    warnings += notes
    try replaceOlderReceipts(with: written)
    warnings += places.values.flatMap { $0.outbox.close() }
    return WrittenReceipts(receipts: written.map(\.path), warnings: warnings)
  }

  private func openPlaces(_ makeOutbox: (Path) throws -> Outbox) throws {
    for folder in Set(addressees.flatMap(\.folders)).sorted() {
      do {
        let outbox = try makeOutbox(folder)
        guard let device = try files.status(of: outbox.folder)?.identity.device else {
          throw Medium.missing(outbox.folder)
        }
        places[folder] = Place(outbox: outbox, device: device)
        if rooms[device] == nil { rooms[device] = try measureRoom(beside: outbox.folder) }
      } catch let error as SatchelError where error.code != .cancelled {
        places[folder] = nil
        for addressee in addressees where addressee.folders.contains(folder) {
          let account = try store.read { try $0.device(addressee.device) }?.account ?? "?"
          warnings.append(Self.notWritten(for: account, addressee.device, because: error))
        }
      }
    }
    for (folder, place) in places.sorted(by: { $0.key < $1.key }) {
      let devices = addressees.filter { $0.folders.contains(folder) }.map(\.device)
      try makeRoomIfTight(in: place, for: Set(devices))
    }
  }

  private func measureRoom(beside folder: Path) throws -> StickRoom {
    let device = try files.status(of: folder)?.identity.device
    var isOnStick: [Path: Bool] = [:]
    for other in Set(addressees.flatMap(\.folders)) {
      isOnStick[other] = (try? files.status(of: other))?.identity.device == device
    }
    let verdictBytes = addressees.flatMap { addressee in
      addressee.folders.filter { isOnStick[$0] == true }.map { _ in addressee.verdictBytes }
    }
    return StickRoom(try files.volume(at: folder), verdictBytes: verdictBytes)
  }

  /// Older receipts usually stay until the new ones are there. They go first if new ones of their
  /// size would not fit beside them.
  private func makeRoomIfTight(in place: Place, for devices: Set<PartyID>) throws {
    let older = try receipts(in: place.outbox.folder, for: devices)
    let olderBytes = older.reduce(0) { $0 + ((try? files.status(of: $1))?.size ?? 0) }
    guard !older.isEmpty, let room = rooms[place.device], room.spareBytes < 2 * olderBytes else {
      return
    }
    warnings += Medium.remove(older, files)
    rooms[place.device] = (try? measureRoom(beside: place.outbox.folder)) ?? room
  }

  /// The tightest stick comes first, so that a whole receipt is newer than any shortened one, and
  /// serves all the sticks that are left.
  private func issue(for addressee: Addressee) throws -> [Copy] {
    func maxBytes(_ place: Place) -> Int {
      rooms[place.device]?.largestReceipt(verdictBytes: addressee.verdictBytes) ?? .max
    }
    var whole: IssuedReceipt?
    let ordered = addressee.folders.compactMap { places[$0] }.sorted { maxBytes($0) < maxBytes($1) }
    return try ordered.map { place in
      let receipt =
        try whole ?? builder.build(for: addressee.device, maxBytes: maxBytes(place))
      if whole == nil { warnings += receipt.warnings.filter { !warnings.contains($0) } }
      if !receipt.isShortened { whole = receipt }
      rooms[place.device]?.reserve(
        forReceiptOf: receipt.container.fileSize, verdictBytes: addressee.verdictBytes)
      return Copy(device: addressee.device, receipt: receipt, outbox: place.outbox)
    }
  }

  private static func write(_ copy: Copy) throws -> WrittenReceipts {
    let account = copy.receipt.account
    var warnings: [Warning] = []
    do {
      let file = try copy.outbox.publish(
        copy.receipt.container, parityPercent: MediaTools.defaultParityPercent,
        warn: { warnings.append($0) })
      if copy.receipt.isShortened {
        let message =
          tr(
            "Not all the news for \(account) (device \(copy.device.short)) fits in \(copy.outbox.folder). Verdicts went first, and later receipts bring the rest. A stick with more room is quicker."
          )
        warnings.append(Warning(.mediumFull, message))
      }
      return WrittenReceipts(receipts: [file.path], warnings: warnings)
    } catch let error as SatchelError where error.code != .cancelled {
      let warning = notWritten(for: account, copy.device, because: error)
      return WrittenReceipts(receipts: [], warnings: [warning])
    }
  }

  private static func notWritten(
    for account: String, _ device: PartyID, because error: SatchelError
  )
    -> Warning
  {
    let problem =
      tr(
        "The receipt for \(account) (device \(device.short)) was not written. \(error.message) What was imported is safe."
      )
    return Warning(.receiptNotWritten, problem, remedy: .writeReceiptElsewhere)
  }

  /// A new receipt serves wherever an older one would have.
  private func replaceOlderReceipts(with written: [(device: PartyID, path: Path)]) throws {
    guard !written.isEmpty else { return }
    try store.write { db in
      for (device, path) in written { try db.record(receiptFile: path.name, to: device) }
    }
    var older: [Path] = []
    for (folder, new) in Dictionary(grouping: written, by: \.path.folder) {
      let names = Set(new.map(\.path.name))
      older += try receipts(in: folder, for: Set(new.map(\.device))).filter {
        !names.contains($0.name.lowercased())
      }
    }
    warnings += Medium.remove(older, files)
  }

  /// The depot cannot open its own receipts, but it knows their names.
  private func receipts(in folder: Path, for devices: Set<PartyID>) throws -> [Path] {
    let receipts = ((try? files.list(folder)) ?? []).filter {
      $0.fileExtension == FileKind.receipt.fileExtension
    }
    return try store.read { db in
      try receipts.filter {
        try db.addressee(ofReceiptFile: $0.name.lowercased()).map(devices.contains) == true
      }
    }
  }
}
