import SatchelCore
import SatchelPlatform

/// Keeps photos, each under the SHA-256 of its content. Threads may share one.
///
/// `PhotoStorageTests` is the contract: add every implementation to it.
package protocol PhotoStorage: Sendable {
  /// The size of a photo's content, or nil if it is not there.
  func size(of hash: Digest) throws -> Int?
  /// The content is not checked here. Whoever reads it to the end compares its hash.
  ///
  /// - Throws: `notFound` if it is not there.
  func open(_ hash: Digest) throws -> any ByteSource
  /// Where other programs can read the photo as it is, or nil if this storage has no such files.
  func readableFile(of hash: Digest) -> Path?
  /// Does nothing if it is not there.
  func remove(_ hash: Digest) throws
  func forEachHash(_ body: (Digest) throws -> Void) throws
  /// Runs `body` with a batch. What it does not commit is thrown away, or is there whole. Several can be open at once,
  /// but the caller's lock must keep those of other instances and processes out.
  func withBatch<Value>(_ body: (any PhotoBatch) throws -> Value) throws -> Value
}

/// Photos that become durable together, since flushing one by one is several times slower.
package protocol PhotoBatch: Sendable {
  /// Copies a photo in and returns its hash. One that is not the `expected` one is dropped. Threads
  /// may do so at once.
  func stage(_ source: any ByteSource, expecting expected: Digest?) throws -> Digest
  /// Makes the staged photos durable and visible. Each replaces any copy that was there, which
  /// mends one that is corrupted.
  func commit() throws
}

extension PhotoBatch {
  package func stage(_ source: any ByteSource) throws -> Digest {
    try stage(source, expecting: nil)
  }
}
