internal import CSodium
import SatchelCore

/// Base64 in the standard alphabet. Only the one canonical spelling is read.
package enum Base64 {
  package static func encode(_ bytes: Bytes, padded: Bool = true) -> String {
    let capacity = sodium_base64_encoded_len(bytes.count, variant(padded))
    return String(unsafeUninitializedCapacity: capacity) { text in
      text.withMemoryRebound(to: CChar.self) { text in
        guard let base = text.baseAddress else { return }
        sodium_bin2base64(base, capacity, bytes, bytes.count, variant(padded))
      }
      return capacity - 1
    }
  }

  package static func decode(_ text: Bytes, padded: Bool = true) -> Bytes? {
    // libsodium 1.0.18 lets bytes above 0x7F through.
    guard text.reduce(0, |) < 0x80 else { return nil }
    var bytes = Bytes(repeating: 0, count: text.count / 4 * 3 + 3)
    var count = 0
    let status = text.withUnsafeBytes { text in
      guard let base = text.baseAddress?.assumingMemoryBound(to: CChar.self) else {
        return Int32(0)
      }
      return sodium_base642bin(
        &bytes, bytes.count, base, text.count, nil, &count, nil, variant(padded))
    }
    bytes.removeLast(bytes.count - count)
    return status == 0 ? bytes : nil
  }

  private static func variant(_ padded: Bool) -> Int32 {
    padded ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_ORIGINAL_NO_PADDING
  }
}
