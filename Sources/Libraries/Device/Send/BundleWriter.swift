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
  /// The most that the notices of erasures may take in a bundle. They then fit one page.
  var noticeRoom = PageWriter.targetPageBytes

  /// Every bundle returns the newest notices, so that a depot that has been restored learns of them
  /// at once. All that it then turns out to lack follow (E5).
  func notices() throws -> (lines: [SignedLine], bytes: Int) {
    let roomUnlessOwed = min(noticeRoom, 8_000)
    var lines: [SignedLine] = []
    var bytes = 0
    for (signed, isOwed) in try store.read({ try $0.erasureNotices() }) {
      let size = signed.line.count + BundleLoad.bytesForSignature
      guard bytes + size <= (isOwed ? noticeRoom : roomUnlessOwed) else { continue }
      lines.append(signed)
      bytes += size
    }
    return (lines, lines.isEmpty ? 0 : bytes + 2 * PageWriter.memberOverheadBytes)
  }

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
    for signed in try notices().lines {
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
    if store.forms.engine == nil { header.understands.removeAll { $0 == .xforms } }
    let container = try identity.container(
      header.manifest(), members: pages.finish() + photoMembers,
      note: ReceiptRoom.note(receiptBytes: load.receiptBytes))
    return (container, number)
  }
}
