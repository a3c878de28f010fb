import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Tells this device's bundles on a medium. It cannot open them, but knows them by their hashes.
struct OwnBundles {
  let store: DeviceStore
  let environment: Environment

  func among(_ finds: [Medium.Find]) throws -> [(path: Path, bundle: StoredBundle)] {
    let bundles = try store.read { try $0.bundles() }
    let byName = Dictionary(
      bundles.map {
        (Medium.promisedHash(of: Path(Medium.name(of: .bundle, sha256: $0.fileHash))), $0)
      }
    ) { first, _ in first }
    let bySize = Dictionary(grouping: bundles, by: \.size)
    return try finds.compactMap { find in
      if let promised = Medium.promisedHash(of: find.path) {
        return byName[promised].map { (find.path, $0) }
      }
      guard let candidates = bySize[find.size], let hash = try hashIfReadable(find.path) else {
        return nil
      }
      return candidates.first { $0.fileHash == hash }.map { (find.path, $0) }
    }
  }

  func readsBack(_ path: Path, as bundle: StoredBundle) throws -> Bool {
    try hashIfReadable(path) == bundle.fileHash
  }

  private func hashIfReadable(_ path: Path) throws -> Digest? {
    do { return try environment.readBack(path) } catch let error as SatchelError
      where error.code != .cancelled
    { return nil }
  }
}
