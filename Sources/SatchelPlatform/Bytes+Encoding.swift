import Glibc
import SatchelCore

extension Bytes {
  /// Text in the encoding that a person has named, such as `windows-1251`, as UTF-8.
  package func asUTF8(from encoding: String) throws -> Bytes {
    // After a slash would come iconv's own options, which drop what they cannot convert.
    let converter = encoding.contains("/") ? nil : iconv_open("UTF-8", encoding)
    guard let converter, Int(bitPattern: converter) != -1 else {
      throw SatchelError.invalid(
        tr("This machine knows no encoding named \(encoding.abridged(to: 60))."),
        hint: tr("Name one such as windows-1251, windows-1256, macintosh or shift_jis."))
    }
    defer { iconv_close(converter) }
    var input = map(CChar.init(bitPattern:))
    var output = [CChar](repeating: 0, count: 4 * count + 16)
    var (unread, room) = (input.count, output.count)
    input.withUnsafeMutableBufferPointer { input in
      output.withUnsafeMutableBufferPointer { output in
        var (from, to) = (input.baseAddress, output.baseAddress)
        iconv(converter, &from, &unread, &to, &room)
        // Some converters hold the last letter back, in case an accent follows it.
        iconv(converter, nil, nil, &to, &room)
      }
    }
    let text = output.dropLast(room).map(UInt8.init(bitPattern:))
    guard unread == 0 else {
      throw SatchelError.invalid(
        tr("line \(text.count { $0 == .lineFeed } + 1) is not in the encoding \(encoding)."),
        hint: tr("Name the encoding that it was saved in, or save it again as UTF-8."))
    }
    return text
  }
}
