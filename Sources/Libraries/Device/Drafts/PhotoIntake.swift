import SatchelCore
import SatchelPlatform
import SatchelStorage

/// What taking files into drafts needs.
struct PhotoIntake {
  let photos: any PhotoStorage
  let shrinker: (any PhotoShrinker)?
  let disk: StoreDisk
  let environment: Environment

  /// Lets `body` attach photos, and makes them durable before the caller's transaction commits.
  func withBatch(_ db: DeviceWriteTransaction, _ body: (PhotoAttacher) throws -> Void) throws
    -> [Warning]
  {
    try photos.withBatch { batch in
      let attacher = try PhotoAttacher(self, batch, db)
      try body(attacher)
      try batch.commit()
      return attacher.warnings
    }
  }
}
