/// One language of the screens, as read from a gettext `.po` file.
package final class Language: Sendable {
  package static let english = Language(code: "en", patterns: [:], plural: nil)

  /// Such as `fr`.
  package let code: String
  /// By message, each plural form of its translation.
  private let patterns: [String: [String]]
  private let plural: PluralRule?

  private init(code: String, patterns: [String: [String]], plural: PluralRule?) {
    self.code = code
    self.patterns = patterns
    self.plural = plural
  }

  package convenience init(code: String, po text: String) throws {
    let file = try POFile(text)
    let rule = try file.header("Plural-Forms")?.split(separator: "plural=").last.map {
      try PluralRule($0.prefix { $0 != ";" })
    }
    let patterns =
      Self.isRightToLeft(code)
      ? file.translations.mapValues { $0.map(\.isolatingExamples) } : file.translations
    self.init(code: code, patterns: patterns, plural: rule)
  }

  /// In its own words.
  package var name: String {
    withReader { tr("English", context: "the name of this language, in itself") }
  }

  package var isRightToLeft: Bool { Self.isRightToLeft(code) }

  /// - Parameter code: Of a language, or its name in English.
  package static func isRightToLeft(_ code: String) -> Bool {
    ["ar", "he", "fa", "ur", "ps", "dv", "ckb", "sd", "yi", "arabic", "hebrew"].contains(
      code.prefix { $0.isLetter })
  }

  /// As gettext joins them.
  static func key(_ id: String, context: String) -> String { "\(context)\u{4}\(id)" }

  func pattern(for key: String, count: Int?) -> String? {
    guard let count else { return patterns[key]?.first }
    let asInEnglish = count == 1 ? 0 : 1
    let index = plural?.form(for: count) ?? asInEnglish
    return patterns[key]?.dropFirst(max(0, index)).first
  }

  /// Text that runs the other way would pull the words and signs beside it out of their order.
  func isolating(_ text: String) -> String {
    let isNeutral = text.utf8.allSatisfy(\.isDigit)
    return isNeutral || text.runsLeftward == isRightToLeft ? text : "\u{2068}\(text)\u{2069}"
  }

  private func withReader(_ body: () -> String) -> String {
    Reader.$current.withValue(Reader(self) { _ in 0 }, operation: body)
  }
}
