import SatchelCore
import SatchelFormat
import SatchelStorage

/// Fills bundles with parcels, and writes each when it is full. Every bundle stands alone.
final class BundlePacker {
  private(set) var result = ExportResult()
  /// What the open bundle holds, and what those already written hold.
  private(set) var (load, writtenLoad) = (Load(), Load())
  /// Reports with a photo that could not be read.
  private(set) var incompleteReports = Set<Int>()
  private let device: DeviceEngine
  private let outlet: any BundleOutlet
  private var parcels: [Parcel] = []
  private var lastCountedReport: Int?

  init(_ device: DeviceEngine, outlet: any BundleOutlet) {
    (self.device, self.outlet) = (device, outlet)
  }

  func add(_ parcel: Parcel) throws {
    if !(load + parcel.load).fitsOneBundle(of: outlet) { try flush() }
    var part = parcel.with([])
    var partLoad = part.load
    for photo in parcel.photos {
      let more = Load(photos: 1, photoBytes: photo.size)
      if !part.photos.isEmpty, !(load + partLoad + more).fitsOneBundle(of: outlet) {
        parcels.append(part)
        try flush()
        part = parcel.with([])
        partLoad = part.load
      }
      part.photos.append(photo)
      partLoad = partLoad + more
    }
    parcels.append(part)
    load = load + partLoad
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

  private func write() throws {
    let (store, photoStore, environment) = (device.store, device.photos, device.environment)
    let (number, checkpoint) = try store.base.write {
      (try store.next(.exportNumber), try store.standing().checkpoint)
    }
    let (operations, photos) = (parcels.flatMap(\.operations), parcels.flatMap(\.photos))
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
    let container = try ContainerWriter(
      header.manifest(), members: members, signedBy: device.keys.pair.signing,
      for: .recipient(device.enrolment.invite.depotRecipient))
    guard try outlet.send(container, number: number, parcels: parcels, result: &result) else {
      return
    }
    result.operations += parcels.reduce(0) {
      $0 + ($1.report == lastCountedReport ? 0 : $1.operations.count)
    }
    result.photos += photos.count

    (writtenLoad, lastCountedReport) = (
      parcels.reduce(writtenLoad) { $0 + $1.load }, parcels.last?.report
    )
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
