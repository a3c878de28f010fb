import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Decides what goes onto a medium, and in which bundles (X1–X4).
final class ExportRun {
  private let files: any FileSystem
  private let outbox: Outbox
  private let room: ExportRoom
  private let maxBundleBytes: Int
  private let packer: BundlePacker
  private let backlog: Backlog
  /// This device's earlier check-ins on the medium, which any new bundle replaces.
  private let checkIns: [Path]
  /// Reports that did not fit.
  private var left = Set<Int>()
  private var warnings: [Warning] = []

  init(
    to medium: Path, options: ExportOptions, _ store: DeviceStore, _ writer: BundleWriter,
    _ tools: MediaTools
  ) throws {
    let files = tools.environment.files
    self.files = files
    outbox = try Outbox(on: medium, tools: tools)
    let destination = MediumDestination(
      store, outbox: outbox, parityPercent: options.parityPercent, files)
    maxBundleBytes = destination.maxBundleBytes
    let volume = try files.volume(at: outbox.folder)
    var writer = writer
    writer.extrasRoom = min(writer.extrasRoom, min(options.maxBytes ?? .max, volume.freeBytes) / 8)
    packer = BundlePacker(writer, destination: destination)
    backlog = Backlog(store)

    let bundles = try Medium.find([.bundle], under: [medium], tools.environment) { _ in }
    let ownBundles = OwnBundles(store: store, environment: tools.environment)
    let own = try ownBundles.among(bundles)
    let checkIns = own.filter(\.bundle.isCheckIn).map(\.path)
    self.checkIns = checkIns

    let promisedBytes = bundles.filter { !checkIns.contains($0.path) }.reduce(0) {
      $0 + ReceiptRoom.needed(forBundle: $1, on: volume, files)
    }
    room = ExportRoom(
      volume: volume, promisedBytes: promisedBytes, extraBytes: try writer.extras().size,
      options: options, parity: tools.parity)

    for (path, bundle) in own where !bundle.isAnswered && !bundle.isCheckIn {
      guard try ownBundles.readsBack(path, as: bundle) else { continue }
      let contents = try store.read { try $0.contents(of: bundle) }
      backlog.presentOperations.formUnion(contents.operations)
      backlog.presentPhotos.formUnion(contents.photos)
    }
  }

  func run() throws -> ExportResult {
    var oversized: [Int] = []
    for report in try backlog.reports() {
      guard let outgoing = try backlog.outgoing(of: report) else { continue }
      if fits(outgoing) {
        try pack(outgoing)
      } else {
        left.insert(report)
        if !fitsAlone(outgoing) { oversized.append(report) }
      }
    }
    // A report that could never cross whole gets the room that is left, and crosses in parts.
    for report in oversized {
      if let outgoing = try backlog.outgoing(of: report) { try packPart(of: outgoing) }
    }
    try packer.flush()
    if packer.result.files.isEmpty { try checkIn() }
    if !packer.result.files.isEmpty {
      warnings += Medium.remove(checkIns, files)
    }
    warnings += outbox.close()
    return result
  }

  private var result: ExportResult {
    var result = packer.result
    result.remainingReportCount =
      left.union(packer.incompleteReports).union(backlog.damaged.keys).count
    result.alreadyThere = backlog.alreadyThere
    result.warnings += backlog.warnings + warnings
    if !left.isEmpty {
      let cap = room.options.maxBytes.map { tr(" in \($0.asByteSize)") } ?? ""
      result.warnings.append(
        Warning(
          .mediumFull,
          tr(
            "Not everything fits\(cap). Export again to another stick, or to this one when its receipt is back."
          )
        ))
    }
    return result
  }

  /// It is left out if it would take the room of other bundles' receipts.
  private func checkIn() throws {
    let bytes = room.fileBytes(of: BundleLoad())
    guard bytes <= room.options.maxBytes ?? .max else { return }
    guard room.holds([BundleLoad()]) || room.promisedBytes == 0 else {
      if left.isEmpty, backlog.alreadyThere == 0 {
        let message =
          tr(
            "The room that is left is kept for receipts, so this stick asks the depot for no news. Use another, or this one when it is back."
          )
        warnings.append(Warning(.mediumFull, message))
      }
      return
    }
    try packer.writeCheckIn()
  }

  private func pack(_ outgoing: OutgoingReport) throws {
    backlog.markPresent(outgoing)
    try packer.add(outgoing)
  }

  private func packPart(of outgoing: OutgoingReport) throws {
    var part = outgoing.with([])
    guard fits(part) else { return }
    for photo in outgoing.photos where fits(part.with(part.photos + [photo])) {
      part.photos.append(photo)
    }
    if part.photos.isEmpty, let smallest = outgoing.photos.min(by: { $0.size < $1.size }),
      !fitsAlone(outgoing.with([smallest]))
    {
      warnings.append(
        Warning(
          .mediumFull,
          tr(
            "A photo of the report \(outgoing.id.short) needs more room than this export has: \(smallest.size.asByteSize)."
          )
        ))
    }
    if part.hasNewOperations || !part.photos.isEmpty { try pack(part) }
  }

  private func fits(_ outgoing: OutgoingReport) -> Bool {
    room.holds(
      packer.plannedLoads(adding: outgoing), after: packer.writtenLoads,
      writtenBytes: packer.result.bytes)
  }

  private func fitsAlone(_ outgoing: OutgoingReport) -> Bool {
    room.holds(outgoing.split(maxBundleBytes: maxBundleBytes).map(\.load))
  }
}
