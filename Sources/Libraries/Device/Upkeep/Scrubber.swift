import SatchelCore
import SatchelFormat
import SatchelStorage

/// Clears from the store's files what erasures have deleted from its records (E3). It can be stopped
/// anywhere, and finishes the next time.
struct Scrubber {
  let store: DeviceStore
  let unusedPhotos: UnusedPhotos
  let setAside: SetAsideFolder
  let scratch: ScratchFolder

  /// For a caller that holds the transfer lock.
  func finish() -> [Warning] {
    .finishingErasure {
      guard try store.read({ try $0.owesRewrite() }) else { return }
      try unusedPhotos.remove(sweepingStrays: true)
      try store.readExclusively { db in
        let notices = try db.erasureNotices().compactMap {
          try? ErasureNotice(json: JSONValue(parsing: $0.signed.line))
        }
        try setAside.remove(after: notices, db)
        try scratch.removeAll()
      }
      try store.rewrite()
      try store.write { try $0.save(owesRewrite: false) }
    }
  }
}
