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
      bytes.reserveCapacity(parts.reduce(bytes.count) { $0 + $1.bytes.count })
      for part in parts { bytes += part.bytes }
    }

    package mutating func appendInterpolation(_ value: some CustomStringConvertible) {
      appendInterpolation(value.description)
    }

    package mutating func appendInterpolation(_ value: String) {
      var text = value
      text.withUTF8 { append(text: $0) }
    }

    private mutating func append(text: UnsafeBufferPointer<UInt8>) {
      var start = 0
      for index in text.indices where text[index] <= UInt8(ascii: ">") || text[index] == 127 {
        let replacement: String
        switch text[index] {
        case UInt8(ascii: "\""), UInt8(ascii: "&"), UInt8(ascii: "'"), UInt8(ascii: "<"),
          UInt8(ascii: ">"):
          replacement = "&#\(text[index]);"
        // Control characters, except for tabs and line ends.
        case 0..<9, 11, 12, 14..<32, 127: replacement = "\u{fffd}"
        default: continue
        }
        bytes += UnsafeBufferPointer(rebasing: text[start..<index])
        bytes += replacement.utf8
        start = index + 1
      }
      bytes += UnsafeBufferPointer(rebasing: text[start...])
    }
  }

  package init(stringLiteral markup: StaticString) { markup.withUTF8Buffer { bytes += $0 } }
  package init(stringInterpolation: StringInterpolation) { bytes = stringInterpolation.bytes }
}
