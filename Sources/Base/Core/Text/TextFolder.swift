/// Takes away case, accents and invisible marks, so that a search finds what looks alike.
package struct TextFolder {
  private static let plainLetters: [Unicode.Scalar: Unicode.Scalar] = [
    "aàáâãäåāăąạả", "cçćč", "dďđ", "eèéêëēěęẹẻẽ", "gğ", "iìíîïīıịỉĩ", "lł", "nñńň", "oòóôõöøōőọỏơ",
    "rř",
    "sśşšș", "tţťț", "uùúûüūůűụủũư", "yýÿ", "zźżž", "αά", "εέ", "ηή", "ιίϊΐ", "οό", "υύϋΰ", "ωώ",
    "σς", "её", "اأإآٱ", "يیى", "كک",
  ].reduce(into: [:]) { table, letters in
    for letter in letters.unicodeScalars { table[letter] = letters.unicodeScalars.first }
  }

  private static let doubleLetters: [Unicode.Scalar: String] = ["ß": "ss", "æ": "ae", "œ": "oe"]

  /// Asking Unicode about a letter is slow, and a list has few different ones.
  private var known: [Unicode.Scalar: Bytes] = [:]

  package init() {}

  package mutating func fold(_ text: String) -> Bytes {
    var folded = Bytes()
    folded.reserveCapacity(text.utf8.count)
    for scalar in text.unicodeScalars {
      if scalar.isASCII {
        folded.append(UInt8(scalar.value) | (("A"..."Z").contains(scalar) ? 0x20 : 0))
      } else {
        if known[scalar] == nil { known[scalar] = Self.plain(scalar) }
        folded += known[scalar] ?? []
      }
    }
    return folded
  }

  private static func plain(_ scalar: Unicode.Scalar) -> Bytes {
    let letters = String(scalar).withPlainDigitsUntrimmed.lowercased().unicodeScalars.filter {
      $0.properties.generalCategory != .nonspacingMark
    }
    return letters.flatMap { Bytes(doubleLetters[$0] ?? String(plainLetters[$0] ?? $0)) }
  }
}

extension String {
  package func checkAsSearch() throws {
    let longest = 200
    guard unicodeScalars.count > longest else { return }
    throw SatchelError.invalid(
      tr("A search can have up to \(longest) characters."), hint: tr("Search for fewer words."))
  }
}
