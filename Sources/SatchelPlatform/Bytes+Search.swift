internal import CLinux
import Glibc
import SatchelCore

/// Searches at the speed of memory.
extension Bytes {
  package func firstIndex(of byte: UInt8, from start: Int) -> Int? {
    withUnsafeBytes { all in
      guard let base = all.baseAddress, start < all.count else { return nil }
      return memchr(base + start, Int32(byte), all.count - start).map { base.distance(to: $0) }
    }
  }

  package func firstIndex(of needle: Bytes) -> Int? {
    withUnsafeBytes { all in
      guard let base = all.baseAddress, !needle.isEmpty else { return nil }
      return memmem(base, all.count, needle, needle.count).map { base.distance(to: $0) }
    }
  }

  package func contains(_ needle: Bytes, in range: Range<Int>) -> Bool {
    self[range].withUnsafeBytes { memmem($0.baseAddress, $0.count, needle, needle.count) != nil }
  }

  /// Each line with its newline. A last line that lacks one is returned as it is.
  package func lines() throws -> [Bytes] {
    var lines: [Bytes] = []
    var start = 0
    while start < count {
      let end = firstIndex(of: .lineFeed, from: start).map { $0 + 1 } ?? count
      lines.append(Bytes(self[start..<end]))
      try Limit.pageLines.check(lines.count)
      start = end
    }
    return lines
  }
}
