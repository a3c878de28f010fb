import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// One depot's photos in a bucket, each as `DEPOT/HASH`.
struct S3Photos: PhotoStorage, PhotoBatch {
  let bucket: S3Bucket
  let depot: PartyID

  func size(of hash: Digest) throws -> Int? { try bucket.size(of: key(hash)) }

  func open(_ hash: Digest) throws -> any ByteSource {
    guard let content = try bucket.get(key(hash)) else {
      throw SatchelError(.notFound, "The object server has no \(key(hash)).", remedy: .checkStore)
    }
    return content
  }

  func readableFile(of hash: Digest) -> Path? { nil }

  func remove(_ hash: Digest) throws { try bucket.delete(key(hash)) }

  func forEachHash(_ body: (Digest) throws -> Void) throws {
    try bucket.forEachPage(under: "\(depot)/") { names in
      for hash in names.compactMap(Digest.init(hex:)) { try body(hash) }
    }
  }

  /// Each upload is whole and durable by itself, so a batch has nothing to hold back.
  func withBatch<Value>(_ body: (any PhotoBatch) throws -> Value) throws -> Value { try body(self) }

  /// It is hashed first, so that no service ever has wrong bytes under a photo's name, and so that
  /// a retry does not read the stick again.
  func stage(_ source: any ByteSource, expecting expected: Digest?) throws -> Digest {
    let spool = bucket.makeSpool()
    let hash = try Digest(reading: source) { try spool.append($0) }
    if expected.isNil(or: hash) { try bucket.put(spool.finish(), hash: hash, at: key(hash)) }
    return hash
  }

  func commit() {}

  private func key(_ hash: Digest) -> String { "\(depot)/\(hash)" }
}
