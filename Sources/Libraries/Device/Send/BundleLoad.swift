import SatchelCore
import SatchelFormat

/// An amount of work, and the room that it takes at most.
struct BundleLoad {
  /// These bounds on a bundle keep memory flat on both sides.
  private static let maxLineBytes = 16 << 20
  private static let maxOperations = 20_000
  static let maxPhotos = 10_000

  var operations = 0
  var lineBytes = 0
  var photos = 0
  var photoBytes = 0

  static func + (left: Self, right: Self) -> Self {
    Self(
      operations: left.operations + right.operations, lineBytes: left.lineBytes + right.lineBytes,
      photos: left.photos + right.photos, photoBytes: left.photoBytes + right.photoBytes)
  }

  /// As one bundle.
  var bundleBytes: Int {
    let pages = ContainerSize.ofPages(signedLines: operations, lineBytes: lineBytes)
    return ContainerSize.ofFile(
      memberBytes: pages + photoBytes + photos * ContainerSize.bytesAroundMember)
  }

  /// About how large the receipt for one bundle with this load is.
  var receiptBytes: Int {
    ReceiptRoom.leastBytes + ReceiptRoom.bytesForVerdict * operations
      + ReceiptRoom.bytesForHolding * photos
  }

  func fitsOneBundle(ofAtMost maxBundleBytes: Int) -> Bool {
    bundleBytes < maxBundleBytes && lineBytes <= Self.maxLineBytes
      && operations <= Self.maxOperations && photos <= Self.maxPhotos
  }
}
