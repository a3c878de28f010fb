internal import CCrypto
import SatchelCore
import SatchelCrypto

/// It is nearly twice as quick as libsodium's. Only the program has it, so that an app need not link OpenSSL.
package struct OpenSSLCipher: ChaChaPoly {
  private static let tagSize = 16
  /// Nil where the system's policy forbids it. It never changes, and OpenSSL lets threads share it.
  private nonisolated(unsafe) static let algorithm = EVP_CIPHER_fetch(nil, "ChaCha20-Poly1305", nil)

  package init() {}

  package func seal(
    _ plain: UnsafeRawBufferPointer, key: Bytes, nonce: Bytes,
    into sealed: UnsafeMutableRawBufferPointer
  ) {
    let context = EVP_CIPHER_CTX_new()
    defer { EVP_CIPHER_CTX_free(context) }
    let tag = sealed.part(plain.count..<plain.count + Self.tagSize)
    let isDone =
      EVP_EncryptInit_ex2(context, Self.algorithm, key, nonce, nil) == 1
      && Self.pass(plain, through: context, into: sealed)
      && EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, Int32(tag.count), tag.baseAddress) == 1
    if !isDone { SodiumCipher().seal(plain, key: key, nonce: nonce, into: sealed) }
  }

  package func open(
    _ sealed: UnsafeRawBufferPointer, key: Bytes, nonce: Bytes,
    into plain: UnsafeMutableRawBufferPointer
  ) -> Bool {
    guard sealed.count >= Self.tagSize else { return false }
    let context = EVP_CIPHER_CTX_new()
    defer { EVP_CIPHER_CTX_free(context) }
    var tag = Bytes(sealed.suffix(Self.tagSize))
    guard EVP_DecryptInit_ex2(context, Self.algorithm, key, nonce, nil) == 1,
      EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tag.count), &tag) == 1
    else { return SodiumCipher().open(sealed, key: key, nonce: nonce, into: plain) }
    return Self.pass(sealed.part(0..<sealed.count - Self.tagSize), through: context, into: plain)
  }

  private static func pass(
    _ input: UnsafeRawBufferPointer, through context: OpaquePointer?,
    into output: UnsafeMutableRawBufferPointer
  ) -> Bool {
    let start = output.baseAddress?.assumingMemoryBound(to: UInt8.self)
    var count: Int32 = 0
    return EVP_CipherUpdate(
      context, start, &count, input.baseAddress?.assumingMemoryBound(to: UInt8.self),
      Int32(input.count)) == 1
      && EVP_CipherFinal_ex(context, start?.advanced(by: Int(count)), &count) == 1
  }
}
