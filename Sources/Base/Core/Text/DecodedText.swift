/// A text file as a person saved it, turned into UTF-8 with no byte order mark.
package struct DecodedText {
  package enum Encoding: String {
    case utf8 = "UTF-8"
    case utf16 = "UTF-16"
    case windows1252 = "Windows-1252"
  }

  package let utf8: Bytes
  package let encoding: Encoding

  /// - Parameter guessing: Whether bytes that are not Unicode are taken as Windows-1252.
  ///   Otherwise they are passed on, for a parser to refuse with their position.
  package init(_ bytes: Bytes, guessing: Bool) throws {
    if let isBigEndian = Self.utf16Order(of: bytes) {
      utf8 = try Self.fromUTF16(bytes, isBigEndian: isBigEndian)
      encoding = .utf16
    } else if bytes.starts(with: [0xef, 0xbb, 0xbf]) {
      utf8 = Bytes(bytes.dropFirst(3))
      encoding = .utf8
    } else if guessing, String(validating: bytes, as: UTF8.self) == nil {
      let units = bytes.map { $0 & 0xe0 == 0x80 ? Self.windowsExtras[Int($0 - 0x80)] : UInt16($0) }
      utf8 = Bytes(String(decoding: units, as: UTF16.self))
      encoding = .windows1252
    } else {
      utf8 = bytes
      encoding = .utf8
    }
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

  /// What bytes 0x80 to 0x9F mean; the rest are the same as in Unicode.
  private static let windowsExtras = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".utf16)

  /// Any bytes can be read as Windows-1252, so a person must look at what that has made of them.
  package var warnings: [Warning] {
    guard encoding == .windows1252 else { return [] }
    let cells = utf8.lazy.split(whereSeparator: ",;\t|\"\r\n".utf8.contains).filter {
      $0.contains { $0 >= 0x80 }
    }
    let sample = cells.prefix(3).map { Bytes($0).text.abridged(to: 40) }.joined(separator: ", ")
    return [
      Warning(
        .inputDoubtful,
        tr("It is not UTF-8, so it was read as Windows-1252, which gives: \(sample)."),
        remedy: .nameEncoding)
    ]
  }
}
