extension Bytes {
  package init(_ text: String) { self.init(text.utf8) }

  /// The bytes as UTF-8, with anything else replaced.
  package var text: String { String(decoding: self, as: UTF8.self) }
}

extension UInt8 {
  package static let lineFeed = UInt8(ascii: "\n")
  package static let carriageReturn = UInt8(ascii: "\r")

  package var lowercasedASCII: UInt8 { (65...90).contains(self) ? self + 32 : self }

  package var isVisibleASCII: Bool { self > 32 && self < 127 }
}
