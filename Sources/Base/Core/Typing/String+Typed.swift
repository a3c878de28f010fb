/// Text as keyboards and clipboards really give it. Free text is kept as it is, so these are only
/// for matching it, and for reading a value from it.
extension StringProtocol {
  /// Without the marks that take no room, such as a zero-width space or a mark of direction.
  package var visible: String {
    isASCII
      ? String(self) : String(String.UnicodeScalarView(unicodeScalars.filter { !$0.isInvisible }))
  }

  /// The same, but with the joiners that are part of a word's spelling, as in Persian or Sinhala.
  package var asNewName: String {
    guard !isASCII else { return trimmed }
    let scalars = Array(unicodeScalars)
    let kept = scalars.indices.filter { index in
      guard ["\u{200c}", "\u{200d}"].contains(scalars[index]) else {
        return !scalars[index].isInvisible
      }
      return index > 0 && index + 1 < scalars.count
        && [index - 1, index + 1].allSatisfy { !scalars[$0].isASCII && !scalars[$0].isInvisible }
    }
    return String(String.UnicodeScalarView(kept.map { scalars[$0] })).trimmed
  }

  /// Visible and trimmed, with any script's digits, signs and spaces as those of ASCII.
  package var withPlainDigits: String { isASCII ? trimmed : withPlainDigitsUntrimmed.trimmed }

  var withPlainDigitsUntrimmed: String {
    String(String.UnicodeScalarView(visible.unicodeScalars.map(\.plain)))
  }

  /// One key for all that a person would take for the same name or choice. `folded` cannot change,
  /// since IDs derive from it.
  package var matchKey: String { withPlainDigits.folded }

  package var isASCII: Bool { utf8.allSatisfy { $0 < 0x80 } }
}

extension Unicode.Scalar {
  fileprivate var isInvisible: Bool { properties.isDefaultIgnorableCodePoint }

  fileprivate var plain: Self {
    if properties.numericType == .decimal, let digit = properties.numericValue {
      return Self(UInt8(ascii: "0") + UInt8(digit))
    }
    return switch self {
    // The full-width forms of ASCII.
    case "\u{ff01}"..."\u{ff5e}": Self(UInt8(value - 0xfee0))
    case "\u{2010}"..."\u{2013}", "\u{2212}", "\u{fe63}": "-"
    case "\u{060c}": ","
    case "\u{2019}", "\u{2032}": "'"
    case "\u{201d}", "\u{2033}": "\""
    case _ where properties.generalCategory == .spaceSeparator: " "
    default: self
    }
  }
}

extension Sequence {
  /// The one whose name a person means: that which is just so, or else the only one like it.
  package func named(_ typed: String, by name: (Element) throws -> String) rethrows -> Element? {
    if let same = try first(where: { try name($0) == typed }) { return same }
    let key = typed.matchKey
    let alike = try filter { try name($0).matchKey == key }
    return alike.count == 1 ? alike[0] : nil
  }
}
