import SatchelCore
import SatchelPlatform

/// Photos are committed this many at a time, so that a run that is stopped has not been for nothing.
private let photosInBatch = 2000

extension PhotoStorage {
  /// Copies photos on all cores, and returns those that are not whole here.
  package func copy(
    _ hashes: [Digest], to destination: any PhotoStorage, _ environment: Environment
  ) throws -> [Digest] {
    var faulty: [Digest] = []
    var done = 0
    for start in stride(from: 0, to: hashes.count, by: photosInBatch) {
      try destination.withBatch { batch in
        try workInOrder(on: hashes[start...].prefix(photosInBatch)) { hash in
          (hash, try copy(hash) { try batch.stage($0, expecting: hash) })
        } consume: { hash, isWhole in
          if !isWhole { faulty.append(hash) }
          done += 1
          try environment.report(
            ProgressEvent(tr("Copying photos"), done: done, of: hashes.count, countsBytes: false))
        }
        try batch.commit()
      }
    }
    return faulty
  }

  /// Lets `write` copy a photo and hash it. Returns false if the photo here is not whole, and throws
  /// only if it was the writing that failed.
  package func copy(_ hash: Digest, by write: (any ByteSource) throws -> Digest) throws -> Bool {
    do {
      return try write(open(hash)) == hash
    } catch {
      if SatchelError(error).code == .serverFailed || condition(of: hash) == .whole { throw error }
      return false
    }
  }
}
