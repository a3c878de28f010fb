import SatchelCore
import SatchelStorage

/// Removes the photos that no draft or operation names any more.
struct UnusedPhotos {
  let store: DeviceStore
  let photos: any PhotoStorage

  /// Returns how many bytes were freed. The records go first, so a crash leaves only stray files.
  @discardableResult
  func remove(sweepingStrays: Bool = false, strays: [Digest] = []) throws -> Int {
    let unused = try store.write { try $0.forgetUnusedPhotos() }
    // Under the lock, and asking again: another process may just have attached the same photo.
    try store.readExclusively { db in
      func remove(_ hash: Digest) throws { if try !db.hasPhoto(hash) { try photos.remove(hash) } }
      try sweepingStrays
        ? photos.forEachHash(remove) : (unused.map(\.hash) + strays).forEach(remove)
    }
    return unused.reduce(0) { $0 + $1.size }
  }
}
