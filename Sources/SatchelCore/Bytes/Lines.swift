import Glibc

extension Bytes {
  package init(_ text: String) { self.init(text.utf8) }

  /// The bytes as UTF-8, with anything else replaced.
  package var text: String { String(decoding: self, as: UTF8.self) }

  /// A search at the speed of memory.
  package func firstIndex(of byte: UInt8, from start: Int) -> Int? {
    withUnsafeBytes { all in
      guard let base = all.baseAddress, start < all.count else { return nil }
      return memchr(base + start, Int32(byte), all.count - start).map { base.distance(to: $0) }
    }
  }

  package func firstIndex(of needle: Bytes) -> Int? {
    var start = 0
    while let first = needle.first, let index = firstIndex(of: first, from: start) {
      if self[index...].starts(with: needle) { return index }
      start = index + 1
    }
    return nil
  }

  /// Each line with its newline. A last line that lacks one is returned as it is.
  package func lines() throws -> [Bytes] {
    var (lines, start) = ([Bytes](), 0)
    while start < count {
      let end = firstIndex(of: 10, from: start).map { $0 + 1 } ?? count
      lines.append(Bytes(self[start..<end]))
      try Limit.pageLines.check(lines.count)
      start = end
    }
    return lines
  }
}
