extension String {
  /// Whether it has a letter of a script that is written from the right.
  package var runsLeftward: Bool { unicodeScalars.contains { (0x590...0x8ff).contains($0.value) } }

  /// Among right-to-left words, `2027-03-04` would show as `04-03-2027`, and `-3.4` as `3.4-`.
  var isolatingExamples: String {
    guard runsLeftward else { return self }
    var result = ""
    var run = ""
    for scalar in (self + "\u{0}").unicodeScalars {
      if (" "..."~").contains(scalar) {
        run.unicodeScalars.append(scalar)
        continue
      }
      result += run.filling(Array(1...9).map { "%\($0)" }, text: Self.isolatingExample).joined()
      run = ""
      if scalar != "\u{0}" { result.unicodeScalars.append(scalar) }
    }
    return result
  }

  /// The spaces and punctuation at its ends belong to the sentence.
  private static func isolatingExample(in text: String) -> String {
    guard let first = text.firstIndex(where: { $0.isLetter || $0.isNumber }),
      let last = text.lastIndex(where: { $0.isLetter || $0.isNumber })
    else { return text }
    let start =
      text[..<first].lastIndex { !"-.`".contains($0) }.map(text.index(after:)) ?? text.startIndex
    let end = text[last...].dropFirst().firstIndex { $0 != "`" } ?? text.endIndex
    return "\(text[..<start])\u{2066}\(text[start..<end])\u{2069}\(text[end...])"
  }

}
