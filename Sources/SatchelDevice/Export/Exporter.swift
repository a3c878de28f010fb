import SatchelCore
import SatchelFormat
import SatchelStorage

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
    return try store.base.transferring {
      try Exporter(self, medium: medium, options: options).run()
    }
  }
}

/// Decides what goes onto a medium, and in which bundles (X1–X4).
private final class Exporter {
  private let device: DeviceEngine
  private let options: ExportOptions
  private let packer: BundlePacker
  private let outbox: Outbox
  private let outlet: MediumOutlet
  private let backlog: Backlog
  private var checkIns: [Path] = []
  /// Reports that did not fit.
  private var left = Set<Int>()
  private var warnings: [Warning] = []
  private let freeBytes: Int

  init(_ device: DeviceEngine, medium: Path, options: ExportOptions) throws {
    (self.device, self.options) = (device, options)
    outbox = try Outbox(on: medium, tools: device.tools)
    outlet = MediumOutlet(device.store, outbox: outbox, parityPercent: options.parityPercent)
    (packer, backlog) = (BundlePacker(device, outlet: outlet), Backlog(device.store))
    freeBytes = try device.environment.files.freeBytes(at: outbox.folder)
    for (path, bundle) in try device.ownBundles(under: [medium]) {
      if bundle.isCheckIn { checkIns.append(path) }
      guard !bundle.isAnswered, !bundle.isCheckIn, try device.readsBack(path, as: bundle) else {
        continue
      }
      let contents = try device.store.contents(of: bundle)
      backlog.presentOperations.formUnion(contents.operations)
      backlog.presentPhotos.formUnion(contents.photos)
    }
  }

  func run() throws -> ExportResult {
    var oversized: [Int] = []
    for report in try device.store.reportsWithWork() {
      guard let parcel = try backlog.parcel(of: report) else { continue }
      if fits(parcel.load) {
        try pack(parcel)
      } else {
        left.insert(report)
        if !fits(parcel.load, onEmptyMedium: true) { oversized.append(report) }
      }
    }
    // A report that could never cross whole gets the room that is left, and crosses in parts.
    for report in oversized {
      if let parcel = try backlog.parcel(of: report) { try packPart(of: parcel) }
    }
    try packer.flush()
    if packer.result.files.isEmpty, options.maxBytes ?? .max >= footprint(of: Load()) {
      try packer.writeCheckIn()
    }
    if !packer.result.files.isEmpty {
      warnings += Medium.remove(checkIns, device.environment.files)
    }
    warnings += outbox.close()
    var result = packer.result
    (result.remainingReportCount, result.alreadyThere) = (
      left.union(packer.incompleteReports).union(backlog.damaged.keys).count, backlog.alreadyThere
    )
    result.warnings += backlog.warnings + warnings
    if !left.isEmpty {
      result.warnings.append(
        Warning(
          .mediumFull,
          "Not everything fits\(options.maxBytes.map { " in \($0.asByteSize)" } ?? ""). Export again to another stick, or to this one when its receipt is back."
        ))
    }
    return result
  }

  private func pack(_ parcel: Parcel) throws {
    backlog.markPresent(parcel)
    try packer.add(parcel)
  }

  private func packPart(of parcel: Parcel) throws {
    var part = parcel.with([])
    guard fits(part.load) else { return }
    for photo in parcel.photos where fits(part.load + Load(photos: 1, photoBytes: photo.size)) {
      part.photos.append(photo)
    }
    if part.photos.isEmpty, let smallest = parcel.photos.map(\.size).min(),
      !fits(Load(photos: 1, photoBytes: smallest), onEmptyMedium: true)
    {
      warnings.append(
        Warning(
          .mediumFull,
          "A photo of the report \(parcel.id.short) needs more room than this export has: \(smallest.asByteSize)."
        ))
    }
    if part.hasNewOperations || !part.photos.isEmpty { try pack(part) }
  }

  private func fits(_ load: Load, onEmptyMedium: Bool = false) -> Bool {
    let (written, open, answered) =
      onEmptyMedium ? (0, Load(), Load()) : (packer.result.bytes, packer.load, packer.writtenLoad)
    // Each further bundle repeats the report's operations and has a header of its own.
    let further = (open + load).fitsOneBundle(of: outlet) ? 0 : 1 + load.bundleBytes >> 29
    let bytes =
      written + footprint(of: open + load) + further
      * footprint(of: Load(operations: load.operations, lineBytes: load.lineBytes))
    // Leave room for the receipt, and for the clusters that files only partly fill.
    let reserve = (answered + open + load).receiptBytes + min(1 << 20, max(1 << 16, freeBytes / 16))
    return bytes <= options.maxBytes ?? .max && bytes + reserve <= freeBytes
  }

  private func footprint(of load: Load) -> Int {
    load.bundleBytes
      + (device.parity?.paritySize(forFileOf: load.bundleBytes, percent: options.parityPercent) ?? 0)
  }
}
