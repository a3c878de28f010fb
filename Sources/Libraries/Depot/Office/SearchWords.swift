import SatchelCore

/// Prepares text for FTS5, which by itself ignores the accents of Latin letters only.
enum SearchWords {
  /// Scripts that are written with no spaces: Thai to Myanmar, Khmer, kana and Chinese.
  private static let unspaced: [ClosedRange<UInt32>] = [
    0xe00...0x109f, 0x1780...0x17ff, 0x3040...0x30ff, 0x3400...0x9fff,
  ]

  /// In such a script each letter is a word, and is found beside its neighbours.
  static func text(_ shown: String, _ folder: inout TextFolder) -> String {
    let folded = folder.fold(shown).text
    guard folded.utf8.contains(where: { $0 >= 0xe0 }) else { return folded }
    return folded.unicodeScalars.map { scalar in
      unspaced.contains { $0.contains(scalar.value) } ? " \(scalar) " : String(scalar)
    }.joined()
  }

  /// Every word must be there, or the start of one. In quotes nothing is an operator.
  static func query(_ typed: String) -> String {
    var folder = TextFolder()
    let words = typed.split(whereSeparator: \.isWhitespace).map {
      text(String($0), &folder).filter { $0 != "\"" && $0 != "\0" }
    }
    let phrases = words.filter { $0.contains { $0.isLetter || $0.isNumber } }.map { "\"\($0)\"*" }
    return phrases.isEmpty ? "\"\"" : phrases.joined(separator: " ")
  }

  /// What FTS5 would say of that query, for one prepared text.
  static func finds(_ typed: String, in prepared: String) -> Bool {
    func tokens(_ text: String) -> String {
      text.split { !$0.isLetter && !$0.isNumber }.map { " " + $0 }.joined()
    }
    var folder = TextFolder()
    let phrases = typed.split(whereSeparator: \.isWhitespace).map {
      tokens(text(String($0), &folder))
    }
    let all = tokens(prepared)
    return phrases.contains { !$0.isEmpty } && phrases.allSatisfy(all.contains)
  }
}
