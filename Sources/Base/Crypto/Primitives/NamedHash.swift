internal import CNettle
import SatchelCore

/// The hashes that ODK's forms and protocol ask for by name. Satchel relies on none but SHA-256.
package enum NamedHash {
  /// - Returns: Nil unless `name` is `MD5`, `SHA-1`, `SHA-256`, `SHA-384` or `SHA-512`.
  package static func hash(_ bytes: Bytes, by name: String) -> Bytes? {
    let name = name.lowercased().filter { $0 != "-" }
    guard ["md5", "sha1", "sha256", "sha384", "sha512"].contains(name),
      let kind = nettle_lookup_hash(name)?.pointee
    else { return nil }
    let context = UnsafeMutableRawPointer.allocate(byteCount: Int(kind.context_size), alignment: 16)
    defer { context.deallocate() }
    var digest = Bytes(repeating: 0, count: Int(kind.digest_size))
    kind.`init`(context)
    kind.update(context, bytes.count, bytes)
    kind.digest(context, digest.count, &digest)
    return digest
  }
}
