import SatchelCore
import SatchelCrypto

/// Bytes as the database returned them, with the hash that they were stored under. The only way to
/// get them out checks them, so nothing that has changed on the disk is shown or passed on.
package struct StoredLine: Sendable {
  private let bytes: Bytes
  /// Nil if the record of the hash is itself damaged.
  package let hash: Digest?

  package init(_ bytes: Bytes, hash: Digest?) {
    self.bytes = bytes
    self.hash = hash
  }

  package var size: Int { bytes.count }

  /// - Parameter subject: What the error calls it.
  func checked(as subject: @autoclosure () -> String) throws -> Bytes {
    guard Digest(of: bytes) == hash else {
      throw SatchelError.storeDamaged(tr("\(subject()) does not match its hash."))
    }
    return bytes
  }
}
