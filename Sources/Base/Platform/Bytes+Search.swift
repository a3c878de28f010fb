import SatchelCore

/// Searches at the speed of memory.
extension Bytes {
  package func firstIndex(of byte: UInt8, from start: Int) -> Int? {
    guard start < count else { return nil }
    return self[start...].withUnsafeBytes { System.offset(of: byte, in: $0) }.map { start + $0 }
  }

  package func firstIndex(of needle: Bytes) -> Int? {
    needle.isEmpty ? nil : withUnsafeBytes { System.offset(of: needle, in: $0) }
  }

  package func contains(_ needle: Bytes, in range: Range<Int>) -> Bool {
    self[range].withUnsafeBytes { System.offset(of: needle, in: $0) != nil }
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
