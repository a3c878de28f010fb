import SatchelCore
import SatchelStorage

/// The sizes of an account's photos as the depot has them. An operation only declares a size, and a
/// report's cap goes by the real one (V8).
struct PhotoSizes {
  let db: DepotReadTransaction
  let photos: any PhotoStorage
  let account: String
  /// Those that have just come. In a dry run they have no files.
  var delivered: [Digest: Int] = [:]

  /// The list, with the real size for each photo that is larger than it says.
  func corrected(_ list: [Photo]) throws -> [Photo] {
    try list.map { photo in
      var photo = photo
      photo.size = max(photo.size, try size(of: photo.sha256) ?? 0)
      return photo
    }
  }

  /// A report that was accepted before this photo came, and that would not have been with it.
  func acceptedReport(overfilledBy hash: Digest, size: Int) throws -> ReportID? {
    try db.reports(understating: hash, size: size, of: account).first { report in
      let catalog = try db.catalog()
      return try db.operations(of: report).contains { kept in
        guard kept.verdict.isAccepted, let operation = try? kept.operation(),
          operation.photos.contains(where: { $0.sha256 == hash && $0.size < size }),
          let policy = catalog[operation.formHash]?.form.photos
        else { return false }
        return try !policy.allows(corrected(operation.photos))
      }
    }
  }

  private func size(of hash: Digest) throws -> Int? {
    if let size = delivered[hash] { return size }
    return try db.holds(hash, for: account) ? photos.size(of: hash) : nil
  }
}
