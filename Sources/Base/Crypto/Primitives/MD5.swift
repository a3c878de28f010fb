internal import CNettle
import SatchelCore

/// For `Content-MD5`, the one check on an upload that every S3 service makes. It guards against
/// damage, and against nobody's will.
package final class MD5 {
  private var context = md5_ctx()

  package init() { nettle_md5_init(&context) }

  package func add(_ bytes: UnsafeRawBufferPointer) {
    guard let base = bytes.baseAddress else { return }
    nettle_md5_update(&context, bytes.count, base.assumingMemoryBound(to: UInt8.self))
  }

  package func finish() -> Bytes {
    var digest = Bytes(repeating: 0, count: Int(MD5_DIGEST_SIZE))
    nettle_md5_digest(&context, digest.count, &digest)
    return digest
  }
}
