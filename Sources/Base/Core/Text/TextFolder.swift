/// Takes away case, accents and invisible marks, so that a search finds what looks alike.
package struct TextFolder {
  /// Beside those that Unicode names as a plain letter with something on it.
  private static let plainLetters: [Unicode.Scalar: String] = [
    "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "ς": "σ", "ё": "е", "أ": "ا", "إ": "ا", "آ": "ا",
    "ٱ": "ا",
    "ی": "ي", "ى": "ي", "ک": "ك",
  ]

  /// The accents of Latin, Greek and Cyrillic, and the points of Hebrew and Arabic, which people leave
  /// out. In other scripts a mark is as much a part of its word as a letter is.
  private static let optionalMarks: [ClosedRange<UInt32>] = [
    0x300...0x6ff, 0x1ab0...0x1dff, 0xfe20...0xfe2f,
  ]

  private static let greekVowels: [Substring: String] = [
    "ALPHA": "α", "EPSILON": "ε", "ETA": "η", "IOTA": "ι", "OMICRON": "ο", "UPSILON": "υ",
    "OMEGA": "ω",
  ]

  /// Asking Unicode about a letter is slow, and a list has few different ones.
  private var known: [Unicode.Scalar: Bytes] = [:]

  package init() {}

  package mutating func fold(_ text: String) -> Bytes {
    var folded = Bytes(text)
    guard folded.contains(where: { $0 >= 0x80 }) else {
      for index in folded.indices { folded[index] = folded[index].lowercasedASCII }
      return folded
    }
    folded.removeAll(keepingCapacity: true)
    for scalar in text.composed.unicodeScalars {
      if scalar.isASCII {
        folded.append(UInt8(scalar.value).lowercasedASCII)
      } else {
        if known[scalar] == nil { known[scalar] = Self.plain(scalar) }
        folded += known[scalar] ?? []
      }
    }
    return folded
  }

  private static func plain(_ scalar: Unicode.Scalar) -> Bytes {
    let letters = String(scalar).withPlainDigitsUntrimmed.lowercased().unicodeScalars.filter {
      letter in
      letter.properties.generalCategory != .nonspacingMark
        || !optionalMarks.contains { $0.contains(letter.value) }
    }
    return letters.flatMap { Bytes(plainLetters[$0] ?? base(of: $0) ?? String($0)) }
  }

  /// From a name such as LATIN SMALL LETTER E WITH CIRCUMFLEX AND ACUTE.
  private static func base(of letter: Unicode.Scalar) -> String? {
    let words = (letter.properties.name ?? "").split(separator: " ")
    guard words.count > 5, words[4] == "WITH" else { return nil }
    if words[0] == "GREEK" { return greekVowels[words[3]] }
    return words[0] == "LATIN" && words[3].count == 1 ? words[3].lowercased() : nil
  }
}

extension String {
  package func checkAsSearch() throws {
    let longest = 200
    guard unicodeScalars.count > longest else { return }
    throw SatchelError.invalid(
      tr("A search can have up to \(longest) characters."), hint: tr("Search for fewer words."))
  }

  /// In Unicode's composed form, since keyboards differ in how they spell one letter.
  fileprivate var composed: String {
    var bytes = Bytes()
    _withNFCCodeUnits { bytes.append($0) }
    return bytes.text
  }
}
