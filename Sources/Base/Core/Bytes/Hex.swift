/// Lower-case hexadecimal.
package enum Hex {
  package static func encode(_ bytes: UnsafeRawBufferPointer) -> String {
    String(unsafeUninitializedCapacity: bytes.count * 2) { text in
      for (index, byte) in bytes.enumerated() {
        text[2 * index] = digit(byte >> 4)
        text[2 * index + 1] = digit(byte & 15)
      }
      return bytes.count * 2
    }
  }

  package static func encode(_ bytes: Bytes) -> String { bytes.withUnsafeBytes(encode) }

  package static func decode(_ text: String) -> Bytes? {
    var bytes = Bytes(repeating: 0, count: text.utf8.count / 2)
    var text = text
    let isValid = text.withUTF8 { digits in
      bytes.withUnsafeMutableBytes { decode(digits, into: $0) }
    }
    return isValid ? bytes : nil
  }

  /// Whether `digits` are exactly what fills `bytes`.
  static func decode(
    _ digits: UnsafeBufferPointer<UInt8>, into bytes: UnsafeMutableRawBufferPointer
  )
    -> Bool
  {
    guard digits.count == bytes.count * 2 else { return false }
    for index in 0..<bytes.count {
      guard let high = value(digits[2 * index]), let low = value(digits[2 * index + 1]) else {
        return false
      }
      bytes[index] = high << 4 | low
    }
    return true
  }

  static func digit(_ value: UInt8) -> UInt8 { value + (value < 10 ? 48 : 87) }

  static func value(_ digit: UInt8) -> UInt8? {
    digit >= 48 && digit <= 57 ? digit - 48 : digit >= 97 && digit <= 102 ? digit - 87 : nil
  }
}
