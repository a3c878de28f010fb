import SatchelCore
import SatchelFormat

/// An amount of work, and the room that it takes at most.
struct BundleLoad {
  /// These bounds on a bundle keep memory flat on both sides.
  private static let maxLineBytes = 16 << 20
  private static let maxOperations = 20_000
  static let maxPhotos = 10_000
  static let bytesForSignature = 260

  var operations = 0
  var lineBytes = 0
  var photos = 0
  var photoBytes = 0

  static func + (left: Self, right: Self) -> Self {
    Self(
      operations: left.operations + right.operations, lineBytes: left.lineBytes + right.lineBytes,
      photos: left.photos + right.photos, photoBytes: left.photoBytes + right.photoBytes)
  }

  /// As one bundle: the manifest, pages with their signatures, photos with their headers, and age.
  var bundleBytes: Int {
    let bytesForManifest = 10_000
    let bytesAroundPhoto = 1250
    let pages = lineBytes + Self.bytesForSignature * operations
    let pageHeaders = pages / 200
    let archive = bytesForManifest + pages + pageHeaders + photoBytes + bytesAroundPhoto * photos
    let encryption = archive / 4000
    return archive + encryption
  }

  /// At most how large the receipt for one bundle with this load is. It repeats each head.
  var receiptBytes: Int {
    return ReceiptRoom.leastBytes + lineBytes + lineBytes / 200
      + (ReceiptRoom.bytesForVerdict + Self.bytesForSignature) * operations
      + ReceiptRoom.bytesForHolding * photos
  }

  func fitsOneBundle(ofAtMost maxBundleBytes: Int) -> Bool {
    bundleBytes < maxBundleBytes && lineBytes <= Self.maxLineBytes
      && operations <= Self.maxOperations && photos <= Self.maxPhotos
  }
}
