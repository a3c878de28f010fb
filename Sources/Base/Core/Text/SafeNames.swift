/// Makes distinct ASCII file names from people's text, which survive FAT, Windows and macOS.
package struct SafeNames {
  private static let reserved = Set(
    ["con", "prn", "aux", "nul"] + (0...9).flatMap { ["com\($0)", "lpt\($0)"] })

  private var taken: Set<String>

  package init(taken: [String] = []) { self.taken = Set(taken.map { $0.lowercased() }) }

  package mutating func make(from text: String, fileExtension: String) -> String {
    let stem = Self.stem(from: text)
    var name = "\(stem).\(fileExtension)"
    var number = 1
    while !taken.insert(name.lowercased()).inserted {
      number += 1
      name = "\(stem)-\(number).\(fileExtension)"
    }
    return name
  }

  /// Letters, digits, `-` and `_` only. Accents are dropped from the letters that have them.
  package static func stem(from text: String) -> String {
    let plain = text.prefix(200).map { character -> Character in
      guard let first = character.unicodeScalars.first else { return " " }
      if first.isASCII {
        return character.isLetter || character.isNumber || character == "_" ? Character(first) : " "
      }
      // "LATIN SMALL LETTER E WITH ACUTE"
      let words = (first.properties.name ?? "").split(separator: " ")
      guard words.count >= 4, words[0] == "LATIN", words[3].count == 1 else { return " " }
      return Character(words[1] == "SMALL" ? words[3].lowercased() : String(words[3]))
    }
    let stem = String(String(plain).split(separator: " ").joined(separator: "-").prefix(48))
    return stem.isEmpty ? "file" : reserved.contains(stem.lowercased()) ? stem + "_" : stem
  }
}
