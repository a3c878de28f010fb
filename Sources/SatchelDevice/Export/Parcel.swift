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
}

/// An amount of work, and the room that it takes at most.
struct Load {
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

  /// What it adds to the receipt, which repeats each head and has parity of its own.
  var receiptBytes: Int { (lineBytes + 600 * operations + 100 * photos) * 11 / 10 }

  /// The bounds on lines and counts keep memory flat on both sides.
  func fitsOneBundle(of outlet: some BundleOutlet) -> Bool {
    bundleBytes < outlet.maxBundleBytes && lineBytes <= 16 << 20 && operations <= 20_000
      && photos <= 10_000
  }
}
