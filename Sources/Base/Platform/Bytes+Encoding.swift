import SatchelCore

extension Bytes {
  /// A text file that a person saved, as UTF-8 with no byte order mark.
  ///
  /// - Parameter encoding: What the person says that it is in, such as `windows-1251`. Nil is UTF-8.
  package func savedText(in encoding: String?) throws -> Bytes {
    guard let encoding else { return try savedText() }
    // After a slash would come iconv's own options, which drop what they cannot convert.
    guard !encoding.contains("/"), let (text, isWhole) = System.convert(self, from: encoding) else {
      throw SatchelError.invalid(
        tr("This machine knows no encoding named \(encoding.abridged(to: 60))."),
        hint: tr("Name one such as windows-1252, windows-1251, utf-16 or shift_jis."))
    }
    guard isWhole else {
      throw SatchelError.invalid(
        tr("line \(text.count { $0 == .lineFeed } + 1) is not in the encoding \(encoding)."),
        hint: tr("Name the encoding that it was saved in, or save it again as UTF-8."))
    }
    return try text.savedText()
  }
}
