import SatchelCore
import SatchelFormat

/// What every bundle carries beside its reports, as far as there is room.
struct BundleExtras {
  /// The room for notices that the depot is not known to lack.
  private static let usualNoticeBytes = 8_000

  /// The newest notices of erasures, so that a depot that has been restored learns of them at once.
  /// All that it then turns out to lack follow (E5).
  private(set) var notices: [SignedLine] = []
  private(set) var lackedHeads: [NamedHead] = []
  private let keyBytes: Int

  init(_ db: DeviceReadTransaction, room: Int) throws {
    keyBytes = ContainerSize.of(try db.enrolment().depot.changes)
    var used = 0
    for (signed, isOwed) in try db.erasureNotices() {
      let size = signed.line.count + ContainerSize.signatureBytes
      guard used + size <= (isOwed ? room : min(room, Self.usualNoticeBytes)) else { continue }
      notices.append(signed)
      used += size
    }
    let headsThatFit = (room - used) / NamedHead.bytes
    lackedHeads = try db.lackedHeads(limit: min(headsThatFit, Limit.lackedHeads.maximum))
  }

  /// At most what they add to a bundle.
  var size: Int {
    let lineBytes = notices.reduce(0) { $0 + $1.line.count }
    return ContainerSize.ofPages(signedLines: notices.count, lineBytes: lineBytes)
      + lackedHeads.count * NamedHead.bytes + keyBytes
  }
}
