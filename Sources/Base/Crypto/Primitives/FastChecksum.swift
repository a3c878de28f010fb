internal import CNettle
import SatchelCore
import SatchelPlatform

/// Tells whether two streams are the same, several times faster than SHA-256.
///
/// It is nettle's UMAC-64 under a key that nobody else knows, so two streams that differ have the
/// same value by a chance of about one in 2^60.
package final class FastChecksum {
  private let context = UnsafeMutablePointer<umac64_ctx>.allocate(capacity: 1)

  /// Only values under the same key can be compared.
  package static func newKey() -> Bytes { systemRandom(Int(UMAC_KEY_SIZE)) }

  package init(key: Bytes) {
    precondition(key.count == UMAC_KEY_SIZE)
    nettle_umac64_set_key(context, key)
  }

  deinit { context.deallocate() }

  package func add(_ bytes: UnsafeRawBufferPointer) {
    guard let base = bytes.baseAddress else { return }
    nettle_umac64_update(context, bytes.count, base.assumingMemoryBound(to: UInt8.self))
  }

  package func finish() -> Bytes {
    var value = Bytes(repeating: 0, count: Int(UMAC64_DIGEST_SIZE))
    nettle_umac64_digest(context, value.count, &value)
    return value
  }
}
