import SatchelCore
import SatchelFormat
import SatchelPlatform

package struct ExportOptions: Sendable {
  /// The most that this export writes, parity included.
  package var maxBytes: Int?
  package var parityPercent: Int

  package init(maxBytes: Int? = nil, parityPercent: Int = MediaTools.defaultParityPercent) {
    self.maxBytes = maxBytes
    self.parityPercent = parityPercent
  }
}

/// What an export wrote.
public struct ExportResult: Sendable, JSONRepresentable {
  package var files: [Path] = []
  package var operations = 0
  package var photos = 0
  package var bytes = 0
  /// Reports that the medium already had, whole (X2).
  package var alreadyThere = 0
  /// How many reports were left behind, whole or in part.
  public package(set) var remainingReportCount = 0
  /// What did not fit, or could not be read.
  public package(set) var warnings: [Warning] = []

  /// The path of each bundle that was written.
  public var bundlePaths: [String] { files.map(\.description) }

  package var json: JSONValue {
    .record([
      "files": files, "operations": operations, "photos": photos, "bytes": bytes,
      "alreadyThere": alreadyThere,
      "remaining": remainingReportCount, "warnings": warnings,
    ])
  }
}

extension DeviceEngine {
  /// Writes all unanswered work to a medium, or as much as fits. When it returns, all is flushed.
  package func export(to medium: Path, options: ExportOptions = ExportOptions()) throws
    -> ExportResult
  {
    guard (0...100).contains(options.parityPercent) else {
      throw SatchelError.invalid("Parity must be from 0 to 100 per cent.")
    }
    return try store.base.transferringUsingReserve {
      try Exporter(self, medium: medium, options: options).run()
    }
  }
}

/// Decides what goes onto a medium, and in which bundles (X1–X4).
private final class Exporter {
  private let device: DeviceEngine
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

  init(_ device: DeviceEngine, medium: Path, options: ExportOptions) throws {
    let files = device.environment.files
    self.device = device
    outbox = try Outbox(on: medium, tools: device.tools)
    let outlet = MediumOutlet(device.store, outbox: outbox, parityPercent: options.parityPercent)
    maxBundleBytes = outlet.maxBundleBytes
    packer = BundlePacker(device, outlet: outlet)
    backlog = Backlog(device.store)

    let bundles = try Medium.find([.bundle], under: [medium], device.environment) { _ in }
    let own = try device.ownBundles(among: bundles)
    let checkIns = own.filter(\.bundle.isCheckIn).map(\.path)
    self.checkIns = checkIns
    let volume = try files.volume(at: outbox.folder)
    let promisedBytes = bundles.filter { !checkIns.contains($0.path) }.reduce(0) {
      $0 + ReceiptRoom.needed(forBundle: $1, on: volume, files)
    }
    room = ExportRoom(
      volume: volume, promisedBytes: promisedBytes, options: options, parity: device.parity)

    for (path, bundle) in own where !bundle.isAnswered && !bundle.isCheckIn {
      guard try device.readsBack(path, as: bundle) else { continue }
      let contents = try device.store.contents(of: bundle)
      backlog.presentOperations.formUnion(contents.operations)
      backlog.presentPhotos.formUnion(contents.photos)
    }
  }

  func run() throws -> ExportResult {
    var oversized: [Int] = []
    for report in try device.store.reportsWithWork() {
      guard let parcel = try backlog.parcel(of: report) else { continue }
      if fits(parcel) {
        try pack(parcel)
      } else {
        left.insert(report)
        if !fitsAlone(parcel) { oversized.append(report) }
      }
    }
    // A report that could never cross whole gets the room that is left, and crosses in parts.
    for report in oversized {
      if let parcel = try backlog.parcel(of: report) { try packPart(of: parcel) }
    }
    try packer.flush()
    if packer.result.files.isEmpty { try checkIn() }
    if !packer.result.files.isEmpty {
      warnings += Medium.remove(checkIns, device.environment.files)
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
      let cap = room.options.maxBytes.map { " in \($0.asByteSize)" } ?? ""
      result.warnings.append(
        Warning(
          .mediumFull,
          "Not everything fits\(cap). Export again to another stick, or to this one when its receipt is back."
        ))
    }
    return result
  }

  /// It is left out if it would take the room of other bundles' receipts.
  private func checkIn() throws {
    let bytes = room.fileBytes(of: Load())
    guard bytes <= room.options.maxBytes ?? .max else { return }
    guard room.holds([Load()]) || room.promisedBytes == 0 else {
      if left.isEmpty, backlog.alreadyThere == 0 {
        let message =
          "The room that is left is kept for receipts, so this stick asks the depot for no news. Use another, or this one when it is back."
        warnings.append(Warning(.mediumFull, message))
      }
      return
    }
    try packer.writeCheckIn()
  }

  private func pack(_ parcel: Parcel) throws {
    backlog.markPresent(parcel)
    try packer.add(parcel)
  }

  private func packPart(of parcel: Parcel) throws {
    var part = parcel.with([])
    guard fits(part) else { return }
    for photo in parcel.photos where fits(part.with(part.photos + [photo])) {
      part.photos.append(photo)
    }
    if part.photos.isEmpty, let smallest = parcel.photos.min(by: { $0.size < $1.size }),
      !fitsAlone(parcel.with([smallest]))
    {
      warnings.append(
        Warning(
          .mediumFull,
          "A photo of the report \(parcel.id.short) needs more room than this export has: \(smallest.size.asByteSize)."
        ))
    }
    if part.hasNewOperations || !part.photos.isEmpty { try pack(part) }
  }

  private func fits(_ parcel: Parcel) -> Bool {
    room.holds(
      packer.plannedLoads(adding: parcel), after: packer.writtenLoads,
      writtenBytes: packer.result.bytes)
  }

  private func fitsAlone(_ parcel: Parcel) -> Bool {
    room.holds(parcel.split(maxBundleBytes: maxBundleBytes).map(\.load))
  }
}
