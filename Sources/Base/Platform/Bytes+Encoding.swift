import SatchelCore

extension Bytes {
  /// Text in the encoding that a person has named, such as `windows-1251`, as UTF-8.
  package func asUTF8(from encoding: String) throws -> Bytes {
    // After a slash would come iconv's own options, which drop what they cannot convert.
    guard !encoding.contains("/"), let (text, isWhole) = System.convert(self, from: encoding) else {
      throw SatchelError.invalid(
        tr("This machine knows no encoding named \(encoding.abridged(to: 60))."),
        hint: tr("Name one such as windows-1251, windows-1256, macintosh or shift_jis."))
    }
    guard isWhole else {
      throw SatchelError.invalid(
        tr("line \(text.count { $0 == .lineFeed } + 1) is not in the encoding \(encoding)."),
        hint: tr("Name the encoding that it was saved in, or save it again as UTF-8."))
    }
    return text
  }
}
