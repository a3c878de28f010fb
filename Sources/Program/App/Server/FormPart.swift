import SatchelCore

/// One part of a `multipart/form-data` body (RFC 7578). Its content is a stretch of the body where
/// that lies, so a large file is never copied or in memory.
///
/// libmicrohttpd's own reader would turn away apps that work today: it needs quotes around a
/// part's name, and takes all that follows `boundary=` for the boundary.
package struct FormPart {
  package let name: String?
  package let fileName: String?
  package let content: any ByteSource

  private static let maxHeadBytes = 8192

  /// A body that lacks its closing boundary is refused, since its last part may be cut off.
  package static func parts(of body: any ByteSource, contentType: String, maxParts: Int = 16) throws
    -> [FormPart]
  {
    guard contentType.lowercased().hasPrefix("multipart/form-data"),
      let boundary = parameters(in: contentType)["boundary"],
      (1...200).contains(boundary.utf8.count)
    else { throw malformed(tr("is not multipart/form-data with a boundary")) }
    // The first boundary needs no line break before it.
    let text = JoinedSource([MemorySource(Bytes("\r\n")), body])
    let delimiter = Bytes("\r\n--\(boundary)")
    var parts: [FormPart] = []
    var start = try find(delimiter, in: text, from: 0) + delimiter.count
    while try text.bytes(at: start, count: 2) != Bytes("--") {
      let end = try find(delimiter, in: text, from: start)
      let head = try text.bytes(at: start, count: min(maxHeadBytes, end - start))
      guard let length = head.firstIndex(of: Bytes("\r\n\r\n")), parts.count < maxParts else {
        throw malformed(tr("has a part with no end to its headers, or more than \(maxParts) parts"))
      }
      let lines = head[..<length].split { $0 == .carriageReturn || $0 == .lineFeed }.map {
        Bytes($0).text
      }
      let words = parameters(
        in: lines.first { $0.lowercased().hasPrefix("content-disposition:") } ?? "")
      parts.append(
        FormPart(
          name: words["name"], fileName: words["filename"],
          content: SourceSlice(of: text, start + length + 4..<end)))
      start = end + delimiter.count
    }
    return parts
  }

  /// A short part as text.
  package var text: String {
    get throws { try content.bytes(at: 0, count: Self.maxHeadBytes).text }
  }

  private static func find(_ delimiter: Bytes, in text: some ByteSource, from start: Int) throws
    -> Int
  {
    let step = 1 << 18
    for offset in stride(from: start, to: text.size, by: step) {
      if let index = try text.bytes(at: offset, count: step + delimiter.count).firstIndex(
        of: delimiter)
      {
        return offset + index
      }
    }
    throw malformed(tr("ends before its closing boundary"))
  }

  /// The `key=value` pairs after a header's first semicolon, quoted or not.
  private static func parameters(in header: String) -> [String: String] {
    var pieces = [Bytes()]
    var isQuoted = false
    var isEscaped = false
    for byte in header.utf8 {
      defer { isEscaped = isQuoted && !isEscaped && byte == UInt8(ascii: "\\") }
      switch Unicode.Scalar(byte) {
      case "\"" where isEscaped:
        pieces[pieces.count - 1] = pieces[pieces.count - 1].dropLast() + [byte]
      case "\"": isQuoted.toggle()
      case ";" where !isQuoted: pieces.append([])
      default: pieces[pieces.count - 1].append(byte)
      }
    }
    let pairs = pieces.dropFirst().compactMap { piece in
      piece.firstIndex(of: UInt8(ascii: "=")).map {
        (Bytes(piece[..<$0]).text.folded, Bytes(piece[($0 + 1)...]).text.trimmed)
      }
    }
    return Dictionary(pairs) { first, _ in first }
  }

  private static func malformed(_ fault: String) -> SatchelError {
    .invalid(tr("The body \(fault)."), hint: tr("Send it as `curl -F photo=@FILE` does."))
  }
}
