import SatchelCore
import SatchelCrypto

/// Bytes as the database returned them, with the hash that they were stored under. The only way to
/// get them out checks them, so nothing that has changed on the disk is shown or passed on.
struct StoredLine: Sendable {
  private let bytes: Bytes
  /// Nil if the record of the hash is itself damaged.
  private let hash: Digest?

  init(_ bytes: Bytes, hash: Digest?) {
    self.bytes = bytes
    self.hash = hash
  }

  /// - Parameter subject: What the error calls it.
  func checked(as subject: @autoclosure () -> String) throws -> Bytes {
    guard Digest(of: bytes) == hash else {
      throw SatchelError.storeDamaged("\(subject()) does not match its hash.")
    }
    return bytes
  }
}

extension [Warning] {
  /// The result of `read`, or nil with a warning if what it reads is damaged. One damaged record
  /// then holds back no other.
  mutating func skippingDamage<Value>(_ read: () throws -> Value) throws -> Value? {
    do { return try read() } catch let error as SatchelError where error.code == .storeDamaged {
      append(
        Warning(
          .storeDamaged,
          "\(error.message) It was left out. A backup or its device may have it whole, and `satchel depot check` lists every fault."
        ))
      return nil
    }
  }
}
