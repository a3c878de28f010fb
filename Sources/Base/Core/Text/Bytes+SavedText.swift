extension Bytes {
  private static let byteOrderMark: Bytes = [0xef, 0xbb, 0xbf]

  /// A text file that a person saved, without its byte order mark. Fails unless it is UTF-8.
  package func savedText() throws -> Bytes {
    let isUTF8 = String(validating: self, as: UTF8.self) != nil
    // Zero bytes are valid UTF-8, but only UTF-16 and binary files have them in their first line.
    let isBinary = prefix { $0 != .lineFeed && $0 != 13 }.contains(0)
    if isUTF8, !isBinary { return withoutByteOrderMark }
    let lines = split(
      separator: contains(.lineFeed) ? .lineFeed : 13, omittingEmptySubsequences: false)
    let goodLines = lines.prefix { !isBinary && String(validating: $0, as: UTF8.self) != nil }
    let number = goodLines.count + 1
    let sample = Bytes(lines[number - 1].filter { $0 >= 32 }.prefix(400)).text.abridged(to: 80)
    throw SatchelError(
      .inputInvalid, tr("line \(number) is not UTF-8 text: \(sample)"), remedy: .nameEncoding)
  }

  package var withoutByteOrderMark: Bytes {
    starts(with: Self.byteOrderMark) ? Bytes(dropFirst(Self.byteOrderMark.count)) : self
  }
}
