/// Puts a message into the language of the current `Reader`.
///
/// `Tools/messages.py` gathers every literal that is given to it into `Languages/satchel.pot`.
///
/// - Parameter context: Tells translators which of a word's meanings this is.
package func tr(_ message: Message, context: String? = nil) -> String {
  guard let language = message.language else { return message.english }
  let key = context.map { Language.key(message.id, context: $0) } ?? message.id
  let pattern = language.pattern(for: key, count: message.count)
  return pattern.map { $0.filling(message.arguments).joined() } ?? message.english
}

/// A string literal that keeps its interpolations apart, so that a translation can move them.
///
/// `"Wrote \(count, "receipt") to \(stick)."` has the ID `Wrote %1 receipt to %2.`, and the count
/// chooses among its plural forms.
package struct Message: ExpressibleByStringInterpolation, StringInterpolationProtocol {
  package typealias StringInterpolation = Self

  fileprivate var language = Reader.current?.language
  fileprivate var english = ""
  fileprivate var id = ""
  fileprivate var arguments: [String] = []
  fileprivate var count: Int?

  package init(literalCapacity: Int, interpolationCount: Int) {}
  package init(stringInterpolation: Self) { self = stringInterpolation }
  package init(stringLiteral text: String) { appendLiteral(text) }

  package mutating func appendLiteral(_ text: String) {
    english += text
    if language != nil { id += text }
  }

  package mutating func appendInterpolation(_ value: some CustomStringConvertible) {
    let text = language?.isolating(value.description) ?? value.description
    english += text
    guard language != nil else { return }
    arguments.append(text)
    id += "%\(arguments.count)"
  }

  package mutating func appendInterpolation(_ day: CalendarDay) {
    appendInterpolation(day.readable)
  }

  package mutating func appendInterpolation(_ count: Int, _ noun: String, plural: String? = nil) {
    self.count = count
    appendInterpolation(count.grouped)
    english += " \(count == 1 ? noun : plural ?? noun + "s")"
    id += " \(noun)"
  }
}

extension String {
  /// For a message with no arguments that was worded `forTheRecord`. Any other stays as it is.
  package var translated: String { tr(Message(stringLiteral: self)) }

  /// Its pieces, with `%1` to `%9` replaced.
  package func filling<Piece>(_ arguments: [Piece], text: (String) -> Piece) -> [Piece] {
    let parts = unicodeScalars.split(separator: "%", omittingEmptySubsequences: false)
    return [text(String(parts[0]))]
      + parts.dropFirst().flatMap { part -> [Piece] in
        guard let number = Int(String(part.prefix(1))), arguments.indices.contains(number - 1)
        else { return [text("%\(String(part))")] }
        return [arguments[number - 1], text(String(part.dropFirst()))]
      }
  }

  fileprivate func filling(_ arguments: [String]) -> [String] { filling(arguments) { $0 } }
}
