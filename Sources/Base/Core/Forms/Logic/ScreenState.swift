/// How a form stands on a screen. The command line has none.
package struct ScreenState: Sendable {
  /// By its name or its code. Nil for the form's own.
  package let language: String?
  /// Whether the person is in the middle of an answer.
  package let isTyping: Bool
  package var numberCustom = NumberCustom.unknown

  package init(language: String?, isTyping: Bool = false) {
    self.language = language
    self.isTyping = isTyping
  }
}
