/// Markup in which interpolated text is always escaped. Only a literal in the source is markup.
package struct HTML: ExpressibleByStringInterpolation, Sendable {
  package private(set) var bytes = Bytes()

  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var bytes = Bytes()

    package init(literalCapacity: Int, interpolationCount: Int) {
      bytes.reserveCapacity(literalCapacity + 32 * interpolationCount)
    }
    package mutating func appendLiteral(_ markup: StaticString) {
      markup.withUTF8Buffer { bytes += $0 }
    }
    package mutating func appendInterpolation(_ markup: HTML) { bytes += markup.bytes }
    package mutating func appendInterpolation(if condition: Bool, _ markup: @autoclosure () -> HTML)
    {
      if condition { bytes += markup().bytes }
    }

    package mutating func appendInterpolation(_ parts: [HTML]) {
      for part in parts { bytes += part.bytes }
    }

    package mutating func appendInterpolation(_ value: some CustomStringConvertible) {
      var text = value.description
      text.withUTF8 { append(text: $0) }
    }

    private mutating func append(text: UnsafeBufferPointer<UInt8>) {
      let isPlain = text.allSatisfy {
        $0 > UInt8(ascii: ">") ? $0 != 127 : $0 == 32 || ($0 > 39 && $0 < 60)
      }
      guard !isPlain else {
        bytes += text
        return
      }
      for byte in text {
        switch byte {
        case UInt8(ascii: "\""), UInt8(ascii: "&"), UInt8(ascii: "'"), UInt8(ascii: "<"),
          UInt8(ascii: ">"):
          bytes += "&#\(byte);".utf8
        // Control characters, except for tabs and line ends.
        case 0..<9, 11, 12, 14..<32, 127: bytes += "\u{fffd}".utf8
        default: bytes.append(byte)
        }
      }
    }
  }

  package init(stringLiteral markup: StaticString) { markup.withUTF8Buffer { bytes += $0 } }
  package init(stringInterpolation: StringInterpolation) { bytes = stringInterpolation.bytes }
}
