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
  /// The most that the extras may take in a bundle. The notices among them then fit one page.
  var extrasRoom = PageWriter.targetPageBytes

  func extras() throws -> BundleExtras { try store.read { try BundleExtras($0, room: extrasRoom) } }

  /// With no reports it is a check-in (X4).
  func bundle(of reports: [OutgoingReport], load: BundleLoad) throws -> (
    container: ContainerWriter, number: Int
  ) {
    let (number, checkpoint, identity) = try store.write { db in
      try (db.nextExportNumber(), db.syncState().checkpoint, self.identity.refreshed(db))
    }
    let pages = PageWriter()
    for (_, signed) in reports.flatMap(\.operations) {
      try pages.add(signed.line, signature: signed.signature, to: .operations)
    }
    let extras = try extras()
    for signed in extras.notices {
      try pages.add(signed.line, signature: signed.signature, to: .erasures)
    }
    let photoMembers = reports.flatMap(\.photos).map { [photos] photo in
      OutboundMember(
        name: BundleFile.memberName(ofPhoto: photo.hash), size: photo.size, sha256: photo.hash
      ) {
        try photos.open(photo.hash)
      }
    }
    var header = identity.header(exportNumber: number, checkpoint: checkpoint, environment)
    header.lackedHeads = extras.lackedHeads
    let container = try identity.container(
      header.manifest(), members: pages.finish() + photoMembers,
      note: ReceiptRoom.note(receiptBytes: load.receiptBytes))
    return (container, number)
  }
}
