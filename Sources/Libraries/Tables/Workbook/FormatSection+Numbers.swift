import SatchelCore

extension FormatSection {
  /// A number that is not negative, as this shows it. Nil if that cannot be told.
  ///
  /// No digit is rounded away. Thousands are not marked, since that mark depends on the computer.
  func text(ofNumber value: Double, stored: String) -> String? {
    let places = pieces.indices.filter { if case .digit = pieces[$0] { true } else { false } }
    guard !pieces.contains(.unknown), !isFraction else { return nil }
    guard !pieces.contains(.exponent) else { return NumberFormat.plain(value, stored: stored) }
    // Each comma after the last digit shows thousands.
    let commas = pieces[((places.last ?? pieces.count - 1) + 1)...].prefix { $0 == .comma }
    let scaled = commas.reduce(pieces.contains(.percent) ? value * 100 : value) { number, _ in
      number / 1000
    }
    let number = NumberFormat.plain(scaled, stored: scaled == value ? stored : "")
    guard !number.contains("e") else { return number }
    var texts = pieces.map { Self.text(of: $0, value: number) }
    guard !places.isEmpty else { return texts.joined() }

    let point = pieces.firstIndex(of: .point) ?? pieces.count
    let wholePlaces = places.filter { $0 < point }
    var whole = number.prefix { $0 != "." }
    for place in wholePlaces.reversed() {
      texts[place] =
        whole.popLast().map(String.init) ?? (pieces[place] == .digit(isPadded: true) ? "0" : "")
    }
    let zeros = pieces[point...].count { $0 == .digit(isPadded: true) }
    var fraction = String(number.drop { $0 != "." }.dropFirst())
    fraction += String(repeating: "0", count: max(0, zeros - fraction.count))
    let first = wholePlaces.first ?? point
    texts[first] = whole + texts[first]
    texts[point < pieces.count ? point : places[places.count - 1]] +=
      fraction.isEmpty ? "" : ".\(fraction)"
    return texts.joined()
  }

  func text(ofText text: String) -> String {
    pieces.map { Self.text(of: $0, value: text) }.joined()
  }

  /// As in `# ?/?`. A slash between zeros is one too, unless it is in quotes.
  private var isFraction: Bool {
    zip(pieces, pieces.dropFirst()).contains {
      if case (.digit, .slash) = ($0, $1) { true } else { false }
    }
  }

  private static func text(of piece: Piece, value: String) -> String {
    switch piece {
    case .literal(let text): text
    case .value: value
    case .percent: "%"
    case .slash: "/"
    default: ""
    }
  }
}
