import SatchelCore

/// One of the parts, between semicolons, of a workbook's number format.
struct FormatSection {
  enum Piece: Equatable {
    case literal(String)
    /// `0` shows a zero where there is no digit, and `#` and `?` do not.
    case digit(isPadded: Bool)
    case point, comma, percent, exponent, slash
    /// `General` or `@`: the value as it would be shown with no format.
    case value
    /// A run of `y`, `m`, `d`, `h` or `s`.
    case calendar(Character, count: Int)
    /// As in `[h]:mm`.
    case elapsed
    /// Such as Chinese numerals.
    case unknown
  }

  private(set) var pieces: [Piece] = []
  /// As in `[<=9999]`: how a number must compare with a bound.
  private var condition: (signs: Substring, bound: Double)?

  static func all(in code: String) -> [FormatSection] {
    var sections = [FormatSection()]
    var rest = code[...]
    while !rest.isEmpty {
      if rest.first == ";" {
        rest.removeFirst()
        sections.append(FormatSection())
      } else {
        sections[sections.count - 1].takePiece(from: &rest)
      }
    }
    return sections
  }

  /// Nil if it has no condition.
  func accepts(_ value: Double) -> Bool? {
    condition.map { $0.signs.contains(value < $0.bound ? "<" : value > $0.bound ? ">" : "=") }
  }

  func has(_ letter: Character) -> Bool {
    pieces.contains { if case .calendar(letter, _) = $0 { true } else { false } }
  }

  private mutating func takePiece(from rest: inout Substring) {
    func read(upTo end: Character) -> Substring {
      let text = rest.prefix { $0 != end }
      rest = rest[text.endIndex...].dropFirst()
      return text
    }
    for word in ["general", "am/pm", "a/p", "e+", "e-"]
    where rest.prefix(word.count).lowercased() == word {
      rest.removeFirst(word.count)
      pieces += word == "general" ? [.value] : word.hasPrefix("e") ? [.exponent] : []
      return
    }
    let character = rest.removeFirst()
    let plain: [Character: Piece] = [
      "0": .digit(isPadded: true), "#": .digit(isPadded: false), "?": .digit(isPadded: false),
      ".": .point, ",": .comma, "%": .percent, "/": .slash, "@": .value,
    ]
    switch character {
    case "\"": pieces.append(.literal(String(read(upTo: "\""))))
    case "\\": pieces.append(.literal(rest.popFirst().map(String.init) ?? ""))
    // These only make room, or fill it.
    case "_", "*": _ = rest.popFirst()
    case "[": note(bracket: read(upTo: "]"))
    case _ where "ymdhsYMDHS".contains(character):
      let run = rest.prefix { $0 == character }
      rest = rest[run.endIndex...]
      pieces.append(.calendar(Character(character.lowercased()), count: run.count + 1))
    default: pieces.append(plain[character] ?? .literal(String(character)))
    }
  }

  /// A colour changes no text.
  private mutating func note(bracket: Substring) {
    let word = bracket.lowercased()
    let signs = bracket.prefix(while: "<>=".contains)
    if let bound = Double(bracket[signs.endIndex...].trimmed), !signs.isEmpty {
      condition = (signs, bound)
    } else if word.hasPrefix("$") {
      // A currency's sign, and then a language.
      pieces.append(.literal(String(bracket.dropFirst().prefix { $0 != "-" })))
    } else if !word.isEmpty, word.allSatisfy("hms".contains) {
      pieces.append(.elapsed)
    } else if word.hasPrefix("dbnum") || word.hasPrefix("natnum") {
      pieces.append(.unknown)
    }
  }
}
