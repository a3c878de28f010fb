import SatchelCore
import SatchelFormat

/// What one report has to send.
struct OutgoingReport {
  /// Its number in the store.
  let number: Int
  let id: ReportID
  /// All its operations without a verdict. They go into every bundle that has any of it (X1).
  let operations: [(number: Int, signed: SignedLine)]
  /// Whether the medium lacks any of them.
  let hasNewOperations: Bool
  var photos: [StoredPhoto]

  var load: BundleLoad {
    BundleLoad(
      operations: operations.count, lineBytes: operations.reduce(0) { $0 + $1.signed.line.count },
      photos: photos.count,
      photoBytes: photos.reduce(0) { $0 + $1.size })
  }

  func with(_ photos: [StoredPhoto]) -> OutgoingReport {
    var outgoing = self
    outgoing.photos = photos
    return outgoing
  }

  /// As parts that each take a bundle. Each repeats the operations, so none is closed before its
  /// photos outweigh them: the repeats then never cost more than the photos do.
  func split(maxBundleBytes: Int) -> [OutgoingReport] {
    let empty = with([])
    let emptyLoad = empty.load
    var parts = [empty]
    var lastLoad = emptyLoad
    for photo in photos {
      let more = BundleLoad(photos: 1, photoBytes: photo.size)
      let isFull =
        (lastLoad + more).bundleBytes >= maxBundleBytes && lastLoad.photoBytes > lastLoad.lineBytes
      if isFull || lastLoad.photos == BundleLoad.maxPhotos {
        parts.append(empty)
        lastLoad = emptyLoad
      }
      parts[parts.count - 1].photos.append(photo)
      lastLoad = lastLoad + more
    }
    return parts
  }
}
