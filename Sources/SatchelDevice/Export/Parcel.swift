import SatchelCore
import SatchelFormat

/// What one report has to send.
struct Parcel {
  let report: Int
  let id: ReportID
  /// All its operations without a verdict. They go into every bundle that has any of it (X1).
  let operations: [(number: Int, signed: SignedLine)]
  /// Whether the medium lacks any of them.
  let hasNewOperations: Bool
  var photos: [StoredPhoto]

  var load: Load {
    Load(
      operations: operations.count, lineBytes: operations.reduce(0) { $0 + $1.signed.line.count },
      photos: photos.count,
      photoBytes: photos.reduce(0) { $0 + $1.size })
  }

  func with(_ photos: [StoredPhoto]) -> Parcel {
    var parcel = self
    parcel.photos = photos
    return parcel
  }

  /// As parts that each take a bundle. Each repeats the operations, so none is closed before its
  /// photos outweigh them: the repeats then never cost more than the photos do.
  func split(maxBundleBytes: Int) -> [Parcel] {
    let empty = with([])
    let emptyLoad = empty.load
    var parts = [empty]
    var lastLoad = emptyLoad
    for photo in photos {
      let more = Load(photos: 1, photoBytes: photo.size)
      let isFull =
        (lastLoad + more).bundleBytes >= maxBundleBytes && lastLoad.photoBytes > lastLoad.lineBytes
      if isFull || lastLoad.photos == Load.maxPhotos {
        parts.append(empty)
        lastLoad = emptyLoad
      }
      parts[parts.count - 1].photos.append(photo)
      lastLoad = lastLoad + more
    }
    return parts
  }
}

/// An amount of work, and the room that it takes at most.
struct Load {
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

  /// As one bundle: the manifest, pages with their signatures, photos with their headers, and age.
  var bundleBytes: Int {
    let pages = lineBytes + 260 * operations
    let archive = 10_000 + pages + pages / 200 + photoBytes + 1250 * photos
    return archive + archive / 4000
  }

  /// At most how large the receipt for one bundle with this load is. It repeats each head.
  var receiptBytes: Int {
    let bytesForSignature = 260
    return ReceiptRoom.leastBytes + lineBytes + lineBytes / 200
      + (ReceiptRoom.bytesForVerdict + bytesForSignature) * operations
      + ReceiptRoom.bytesForHolding * photos
  }

  func fitsOneBundle(ofAtMost maxBundleBytes: Int) -> Bool {
    bundleBytes < maxBundleBytes && lineBytes <= Self.maxLineBytes
      && operations <= Self.maxOperations && photos <= Self.maxPhotos
  }
}
