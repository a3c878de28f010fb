import SatchelCore
import SatchelPlatform

/// Which of a question's choices are shown.
extension Filling {
  private static let mostInPlainList = 30
  private static let mostInMenu = 300
  private static let mostFound = 20

  func addOptions(to prompt: inout Prompt, of node: AnswerNode, search: String) {
    let choices = evaluator.attempt(for: node) { try evaluator.choices(of: node) } ?? []
    let isMenu =
      prompt.kind == .rank || (prompt.kind == .selectOne && prompt.appearances.contains("minimal"))
    let isSearched =
      choices.count > (isMenu ? Self.mostInMenu : Self.mostInPlainList)
      || !prompt.appearances.isDisjoint(with: ["autocomplete", "search"])
    guard isSearched else {
      prompt.options = options(choices, of: node)
      return
    }

    var sought = SearchText(search)
    let found =
      sought.isEmpty
      ? choices
      : evaluator.attempt(for: node) {
        try choices.filter { choice in
          let label = try evaluator.shownWords(
            evaluator.label(of: choice, for: node), Evaluator.Focus(on: node))
          return try sought.isFound(in: label ?? "")
            || sought.isFound(in: evaluator.value(of: choice, for: node))
        }
      } ?? []
    // Once one is chosen, the head of a long list would only be in the way.
    let isSettled =
      sought.isEmpty && prompt.kind == .selectOne && prompt.answer != nil
      && found.count > Self.mostFound
    let shown = options(found.prefix(isSettled ? 0 : Self.mostFound), of: node)
    let chosen = (prompt.answer?.array ?? prompt.answer.map { [$0] } ?? []).map(AnswerType.text)
    let hidden = chosen.filter { value in !shown.contains { $0.value == value } }.compactMap {
      value in
      evaluator.attempt(for: node) { try evaluator.choice(value, of: node) }.flatMap { $0 }
    }
    prompt.options = options(hidden, of: node) + shown
    prompt.matchCount = found.count
  }

  private func options(_ choices: some Sequence<Evaluator.Choice>, of node: AnswerNode) -> [Prompt
    .Option]
  {
    choices.compactMap { choice in
      let parts = evaluator.attempt(for: node) {
        try (
          value: evaluator.value(of: choice, for: node),
          phrase: evaluator.label(of: choice, for: node)
        )
      }
      return parts.map { Prompt.Option(value: $0.value, label: label($0.phrase, for: node)) }
    }
  }
}

/// Words to find in any order, whatever their case or their accents.
private struct SearchText {
  private static let plainLetters: [Unicode.Scalar: Unicode.Scalar] = [
    "aàáâãäåāăąạả", "cçćč", "dďđ", "eèéêëēěęẹẻẽ", "gğ", "iìíîïīıịỉĩ", "lł", "nñńň", "oòóôõöøōőọỏơ",
    "rř",
    "sśşšș", "tţťț", "uùúûüūůűụủũư", "yýÿ", "zźżž",
  ].reduce(into: [:]) { table, letters in
    for letter in letters.unicodeScalars { table[letter] = letters.unicodeScalars.first }
  }

  private var words: [Bytes] = []
  /// Asking Unicode about a letter is slow, and a list has few different ones.
  private var known: [Unicode.Scalar: Bytes] = [:]
  private var folded = Bytes()

  init(_ typed: String) {
    fold(String(typed.prefix(200)))
    words = folded.split(separator: UInt8(ascii: " ")).map(Bytes.init)
  }

  var isEmpty: Bool { words.isEmpty }

  mutating func isFound(in text: String) -> Bool {
    fold(text)
    return words.allSatisfy { folded.firstIndex(of: $0) != nil }
  }

  private mutating func fold(_ text: String) {
    folded.removeAll(keepingCapacity: true)
    for scalar in text.unicodeScalars {
      if scalar.isASCII {
        folded.append(UInt8(scalar.value) | (("A"..."Z").contains(scalar) ? 0x20 : 0))
      } else {
        if known[scalar] == nil { known[scalar] = Self.plain(scalar) }
        folded += known[scalar] ?? []
      }
    }
  }

  private static func plain(_ scalar: Unicode.Scalar) -> Bytes {
    let letters = scalar.properties.lowercaseMapping.unicodeScalars.filter {
      $0.properties.generalCategory != .nonspacingMark
    }
    return letters.flatMap { (plainLetters[$0] ?? $0).utf8 }
  }
}
