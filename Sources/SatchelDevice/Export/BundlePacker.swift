import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Fills bundles with parcels, and writes each when it is full. Every bundle stands alone.
final class BundlePacker {
  private(set) var result = ExportResult()
  /// What the bundles already written hold.
  private(set) var writtenLoads: [Load] = []
  /// Reports with a photo that could not be read.
  private(set) var incompleteReports = Set<Int>()
  private let device: DeviceEngine
  private let outlet: any BundleOutlet
  /// What the open bundle holds.
  private var parcels: [Parcel] = []
  private var load = Load()
  private var lastCountedReport: Int?

  init(_ device: DeviceEngine, outlet: any BundleOutlet) {
    self.device = device
    self.outlet = outlet
  }

  /// The bundles that are still to be written if `parcel` is added.
  func plannedLoads(adding parcel: Parcel) -> [Load] {
    if fitsOpenBundle(parcel) { return [load + parcel.load] }
    let parts = parcel.split(maxBundleBytes: outlet.maxBundleBytes)
    return (parcels.isEmpty ? [] : [load]) + parts.map(\.load)
  }

  func add(_ parcel: Parcel) throws {
    guard !fitsOpenBundle(parcel) else { return append(parcel) }
    for part in parcel.split(maxBundleBytes: outlet.maxBundleBytes) {
      try flush()
      append(part)
    }
  }

  func flush() throws {
    defer { (parcels, load) = ([], Load()) }
    while !parcels.isEmpty {
      do { return try write() } catch let failure as UnreadableMember {
        try setAsideUnreadablePhotos(failure)
      }
    }
  }

  func writeCheckIn() throws { try write() }

  private func fitsOpenBundle(_ parcel: Parcel) -> Bool {
    (load + parcel.load).fitsOneBundle(ofAtMost: outlet.maxBundleBytes)
  }

  private func append(_ parcel: Parcel) {
    parcels.append(parcel)
    load = load + parcel.load
  }

  private func write() throws {
    let store = device.store
    let photoStore = device.photos
    let environment = device.environment
    let (number, checkpoint) = try store.base.write {
      (try store.next(.exportNumber), try store.standing().checkpoint)
    }
    let operations = parcels.flatMap(\.operations)
    let photos = parcels.flatMap(\.photos)
    let pages = PageWriter()
    for (_, signed) in operations {
      try pages.add(signed.line, signature: signed.signature, to: .operations)
    }
    let members =
      try pages.finish()
      + photos.map { photo in
        OutboundMember(
          name: BundleFile.memberName(ofPhoto: photo.hash), size: photo.size, sha256: photo.hash
        ) { try photoStore.open(photo.hash) }
      }
    let header = DeviceEngine.header(
      device.enrolment, device.keys, exportNumber: number, checkpoint: checkpoint, environment)
    let load = parcels.reduce(Load()) { $0 + $1.load }
    let container = try ContainerWriter(
      header.manifest(), members: members, signedBy: device.keys.pair.signing,
      for: .recipient(device.enrolment.invite.depotRecipient),
      note: ReceiptRoom.note(receiptBytes: load.receiptBytes))
    guard try outlet.send(container, number: number, parcels: parcels, result: &result) else {
      return
    }
    result.operations += parcels.reduce(0) {
      $0 + ($1.report == lastCountedReport ? 0 : $1.operations.count)
    }
    result.photos += photos.count
    writtenLoads.append(load)
    lastCountedReport = parcels.last?.report
  }

  /// One photo that cannot be read blocks no other, nor its own report's answers (X3). All are
  /// checked now, so that the bundle is not begun again for each bad one.
  private func setAsideUnreadablePhotos(_ failure: UnreadableMember) throws {
    let store = device.photos
    var faults: [Digest: String] = [:]
    try workInOrder(
      on: parcels.flatMap(\.photos)
    ) {
      ($0.hash, store.condition(of: $0.hash).fault)
    } consume: { hash, fault in
      faults[hash] =
        fault
        ?? (BundleFile.memberName(ofPhoto: hash) == failure.name
          ? "its file could not be read" : nil)
    }
    guard !faults.isEmpty else {
      throw SatchelError.storeDamaged("\(failure.name) could not be put into a bundle.")
    }
    for parcel in parcels {
      for photo in parcel.photos {
        guard let fault = faults[photo.hash] else { continue }
        incompleteReports.insert(parcel.report)
        result.warnings.append(
          Warning(
            .photoUnreadable,
            "The photo \(photo.hash.short) of the report \(parcel.id.short) was left behind: \(fault). Amend the report and attach it again, or see `satchel device check`."
          ))
      }
    }
    parcels = parcels.map { $0.with($0.photos.filter { faults[$0.hash] == nil }) }.filter {
      $0.hasNewOperations || !$0.photos.isEmpty
    }
  }
}
