/// Reads text that an earlier release took in without knowing its encoding: a published form's lists,
/// and the passphrase files that lock stores and backups. They must give the same text for ever.
/// Nothing new comes in this way.
package enum StoredText {
  /// As UTF-8 with no byte order mark.
  package static func read(_ bytes: Bytes) throws -> Bytes {
    if let isBigEndian = utf16Order(of: bytes) {
      return try fromUTF16(bytes, isBigEndian: isBigEndian)
    }
    let unmarked = bytes.withoutByteOrderMark
    guard unmarked.count == bytes.count, String(validating: bytes, as: UTF8.self) == nil else {
      return unmarked
    }
    let units = bytes.map {
      (0x80...0x9f).contains($0) ? windowsExtras[Int($0 - 0x80)] : UInt16($0)
    }
    return Bytes(String(decoding: units, as: UTF16.self))
  }

  /// With no mark, UTF-16 shows in the zero half of every ASCII character.
  private static func utf16Order(of bytes: Bytes) -> Bool? {
    if bytes.starts(with: [0xfe, 0xff]) { return true }
    if bytes.starts(with: [0xff, 0xfe]) { return false }
    let pairs = min(bytes.count, 512) / 2
    let zeros = [0, 1].map { half in (0..<pairs).count { bytes[2 * $0 + half] == 0 } }
    guard zeros[0] + zeros[1] > pairs / 4, min(zeros[0], zeros[1]) * 4 < max(zeros[0], zeros[1])
    else { return nil }
    return zeros[0] > zeros[1]
  }

  private static func fromUTF16(_ bytes: Bytes, isBigEndian: Bool) throws -> Bytes {
    let high = isBigEndian ? 0 : 1
    let units = (0..<bytes.count / 2).map {
      UInt16(bytes[2 * $0 + high]) << 8 | UInt16(bytes[2 * $0 + 1 - high])
    }
    guard bytes.count % 2 == 0,
      let text = String(validating: units.dropFirst(units.first == 0xfeff ? 1 : 0), as: UTF16.self)
    else {
      throw SatchelError.invalid(tr("It is broken UTF-16."), hint: tr("Save it again as UTF-8."))
    }
    return Bytes(text)
  }

  /// What bytes 0x80 to 0x9F mean in Windows-1252; the rest are the same as in Unicode.
  private static let windowsExtras = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".utf16)
}
