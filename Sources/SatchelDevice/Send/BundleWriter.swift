import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Makes the signed container for some reports, under the device's next export number.
struct BundleWriter {
  let store: DeviceStore
  let identity: DeviceIdentity
  let photos: any PhotoStorage
  let environment: Environment

  /// With no reports it is a check-in (X4).
  func bundle(of reports: [OutgoingReport], load: BundleLoad) throws -> (
    container: ContainerWriter, number: Int
  ) {
    let (number, checkpoint) = try store.write { db in
      (try db.nextExportNumber(), try db.syncState().checkpoint)
    }
    let pages = PageWriter()
    for (_, signed) in reports.flatMap(\.operations) {
      try pages.add(signed.line, signature: signed.signature, to: .operations)
    }
    let photoMembers = reports.flatMap(\.photos).map { [photos] photo in
      OutboundMember(
        name: BundleFile.memberName(ofPhoto: photo.hash), size: photo.size, sha256: photo.hash
      ) {
        try photos.open(photo.hash)
      }
    }
    var header = identity.header(exportNumber: number, checkpoint: checkpoint, environment)
    if store.forms.engine == nil { header.understands.removeAll { $0 == .xforms } }
    let container = try identity.container(
      header.manifest(), members: pages.finish() + photoMembers,
      note: ReceiptRoom.note(receiptBytes: load.receiptBytes))
    return (container, number)
  }
}
