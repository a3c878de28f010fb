/// A label's words, with the little Markdown and HTML that ODK allows taken as style. Whatever else
/// is in them stays text.
package struct Markup: Sendable {
  package struct Run: Equatable, Sendable {
    package var text = ""
    package var isBold = false
    package var isItalic = false
  }

  package private(set) var runs: [Run] = []

  package var plainText: String { runs.map(\.text).joined().trimmed }

  private static let special: [Character] = ["\\", "*", "_", "#", "<", "[", "&"]
  private static let specialBytes = Bytes(String(special))
  private static let entities = [
    "&nbsp;": "\u{a0}", "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": "\"",
  ]
  /// A mark's partner is looked for only this far ahead, so that many marks take no quadratic time.
  private static let reach = 2000

  /// Makes text that is shown just as it is.
  package static func escape(_ text: String) -> String {
    text.reduce(into: "") { $0 += special.contains($1) ? "\\\($1)" : String($1) }
  }

  package init(parsing text: String) {
    guard text.utf8.contains(where: Self.specialBytes.contains) else {
      if !text.isEmpty { runs = [Run(text: text)] }
      return
    }
    var rest = text[...]
    var style = Run()
    var open = Set<Substring>()
    var isHeading = false
    var previous: Character = "\n"
    while let character = rest.first {
      if character == "\\", let next = rest.dropFirst().first, Self.special.contains(next) {
        append(String(next), style)
        rest = rest.dropFirst(2)
      } else if character == "#", previous.isNewline {
        rest = rest.drop { $0 == "#" }.drop { $0 == " " }
        isHeading = true
        style.isBold = true
      } else if !Self.special.contains(character), !character.isNewline {
        let plain = rest.prefix { !Self.special.contains($0) && !$0.isNewline }
        append(String(plain), style)
        rest = rest[plain.endIndex...]
        previous = plain.last ?? character
        continue
      } else if let mark = Self.mark(at: rest, after: previous, open: open) {
        let isOn = open.remove(mark) == nil && open.insert(mark).inserted
        if mark.count == 2 { style.isBold = isOn || isHeading } else { style.isItalic = isOn }
        rest = rest.dropFirst(mark.count)
      } else if !takeTag(from: &rest, &style), !takeLinkOrEntity(from: &rest, style) {
        if character.isNewline, isHeading { (isHeading, style.isBold) = (false, false) }
        append(String(rest.removeFirst()), style)
      }
      previous = character
    }
  }

  private mutating func append(_ text: String, _ style: Run) {
    if runs.last.map({ ($0.isBold, $0.isItalic) != (style.isBold, style.isItalic) }) ?? true {
      runs.append(style)
    }
    runs[runs.count - 1].text += text
  }

  /// `**`, `__`, `*` or `_`, where it opens or closes a stretch. Inside a word `_` is a letter.
  private static func mark(at rest: Substring, after previous: Character, open: Set<Substring>)
    -> Substring?
  {
    guard let first = rest.first, first == "*" || first == "_" else { return nil }
    let mark = rest.prefix(2).prefix { $0 == first }
    if open.contains(mark) { return mark }
    let line = rest.dropFirst(mark.count).prefix(reach).prefix { !$0.isNewline }
    let isInWord = first == "_" && (previous.isLetter || previous.isNumber)
    guard !isInWord, let next = line.first, next != first, mark.count == 2 || !next.isWhitespace
    else { return nil }
    return line.dropFirst().contains(mark) ? mark : nil
  }

  private mutating func takeTag(from rest: inout Substring, _ style: inout Run) -> Bool {
    guard rest.first == "<", let end = rest.prefix(Self.reach).firstIndex(of: ">") else {
      return false
    }
    let tag = rest[..<end].dropFirst().lowercased().filter { !$0.isWhitespace || $0 == " " }
    let isClosing = tag.hasPrefix("/")
    var after = rest[end...].dropFirst()
    switch tag.dropFirst(isClosing ? 1 : 0).prefix(while: { $0.isLetter || $0.isNumber }) {
    case "b", "strong", "h1", "h2", "h3", "h4", "h5", "h6": style.isBold = !isClosing
    case "i", "em", "u": style.isItalic = !isClosing
    case "br": append("\n", style)
    case "p", "div": if isClosing { append("\n", style) }
    case "span" where tag.filter({ $0 != " " }).contains("display:none"):
      after = after.firstRange(of: "</span>").map { after[$0.upperBound...] } ?? ""
    // Colours are left out, since the screens must stay black on white for the sun.
    case "span", "font", "big", "small", "sup", "sub", "center": break
    default: return false
    }
    rest = after
    return true
  }

  /// A link cannot be followed with no signal, so its address is shown after its words.
  private mutating func takeLinkOrEntity(from rest: inout Substring, _ style: Run) -> Bool {
    if rest.first == "&", let (name, text) = Self.entities.first(where: { rest.hasPrefix($0.key) })
    {
      append(text, style)
      rest = rest.dropFirst(name.count)
      return true
    }
    guard rest.first == "[", let middle = rest.prefix(Self.reach).firstIndex(of: "]"),
      rest[middle...].hasPrefix("]("),
      let end = rest[middle...].prefix(Self.reach).firstIndex(of: ")")
    else { return false }
    append("\(rest[..<middle].dropFirst()) \(rest[middle...end].dropFirst())", style)
    rest = rest[end...].dropFirst()
    return true
  }
}
