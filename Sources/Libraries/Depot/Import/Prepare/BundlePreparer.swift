import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Step 1 of an import: checks every member of a bundle against its manifest, on all cores, and
/// makes its photos durable. It needs no database.
struct BundlePreparer: Sendable {
  let photos: any PhotoStorage
  /// Reads and checks all the same, and stores nothing.
  let isDryRun: Bool

  func prepare(_ plan: PlannedBundle, _ environment: Environment) throws -> PreparedBundle {
    let delivery = try plan.open(environment)
    guard delivery.id == plan.id else {
      throw SatchelError.damaged(tr("It changed while it was being read."))
    }
    var prepared = PreparedBundle(plan: plan, delivery: delivery)
    guard plan.verifier != nil else { return prepared }
    // What a cancelled import has stored is not read a second time.
    if plan.wasInterrupted {
      for hash in plan.heldPhotos.sorted() {
        if let size = try photos.size(of: hash) { prepared.photos.append((hash, size)) }
      }
    }
    try photos.withBatch { batch in
      do {
        try delivery.readPhotos(except: Set(prepared.photos.map(\.hash))) {
          [held = plan.heldPhotos] hash, content in
          try checkAndStage(content, expecting: hash, isHeld: held.contains(hash), into: batch)
        } delivered: { hash, size in
          prepared.photos.append((hash, size))
        }
      } catch let error as SatchelError where error.code == .cancelled && !isDryRun {
        prepared.isCancelled = true
      }
      try batch.commit()
    }
    prepared.erasureNotices = try delivery.erasureNotices()
    return prepared
  }

  /// Returns the hash of what the bundle really holds.
  private func checkAndStage(
    _ content: any ByteSource, expecting hash: Digest, isHeld: Bool, into batch: any PhotoBatch
  ) throws -> Digest {
    // A photo that is held is still read, so that a failing stick is noticed. So is the depot's
    // copy: the device is about to be told that it can let go of its own.
    let needsNoCopy = isDryRun || (isHeld && photos.condition(of: hash) == .whole)
    return try needsNoCopy ? Digest(reading: content) : batch.stage(content, expecting: hash)
  }
}
