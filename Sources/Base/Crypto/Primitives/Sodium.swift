internal import CSodium
import SatchelCore

/// libsodium picks its fastest code when it starts, so every way into it passes through here.
enum Sodium {
  private static let isReady = sodium_init() >= 0

  static func start() { precondition(isReady, "libsodium could not start") }

  /// HMAC-SHA-256.
  static func hmac(key: Bytes, _ message: Bytes) -> Bytes {
    start()
    var state = crypto_auth_hmacsha256_state()
    var tag = Bytes(repeating: 0, count: 32)
    crypto_auth_hmacsha256_init(&state, key, key.count)
    crypto_auth_hmacsha256_update(&state, message, UInt64(message.count))
    crypto_auth_hmacsha256_final(&state, &tag)
    return tag
  }

  /// One block of HKDF-SHA-256.
  static func derive(from secret: Bytes, salt: Bytes, info: String) -> Bytes {
    hmac(
      key: hmac(key: salt.isEmpty ? Bytes(repeating: 0, count: 32) : salt, secret),
      Bytes(info) + [1])
  }

  static func equal(_ left: Bytes, _ right: Bytes) -> Bool {
    left.count == right.count && sodium_memcmp(left, right, left.count) == 0
  }

  static var outOfMemory: SatchelError {
    SatchelError(
      .ioError, tr("There is not enough memory to derive the key."),
      hint: tr("Close other programs and try again."))
  }
}
