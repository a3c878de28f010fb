/// A SHA-256 hash. As text it is 64 lower-case hex digits.
package struct Digest: Hashable, Comparable, Sendable, BitwiseCopyable, CustomStringConvertible {
  package static let byteCount = 32

  private var storage = SIMD4<UInt64>.zero

  package init(filling fill: (UnsafeMutableRawBufferPointer) -> Void) {
    withUnsafeMutableBytes(of: &storage, fill)
  }

  package init?(bytes: Bytes) {
    guard bytes.count == Self.byteCount else { return nil }
    self.init { $0.copyBytes(from: bytes) }
  }

  package init?(hex: String) {
    var hex = hex
    var isValid = false
    self.init { bytes in isValid = hex.withUTF8 { Hex.decode($0, into: bytes) } }
    if !isValid { return nil }
  }

  package var bytes: Bytes { withUnsafeBytes(of: storage) { Bytes($0) } }
  package var description: String { withUnsafeBytes(of: storage, Hex.encode) }
  /// What listings print.
  package var short: String { String(description.prefix(8)) }

  package static func < (left: Self, right: Self) -> Bool {
    left.bytes.lexicographicallyPrecedes(right.bytes)
  }
}

extension Digest: JSONConvertible {
  package init(json: JSONValue) throws {
    guard let digest = json.string.flatMap(Self.init(hex:)) else {
      throw JSONValue.expected(tr("64 hex digits"))
    }
    self = digest
  }

  package var json: JSONValue { .string(description) }
}
