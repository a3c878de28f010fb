import SatchelCore

/// Labels, hints and messages in the chosen language, with the answers that they quote.
extension Evaluator {
  /// The words as a calculation gets them.
  func words(_ phrase: Phrase, _ focus: Focus) throws -> String? {
    try pieces(of: phrase, form: "", focus, in: language).map { try fill($0, focus) { $0 } }
  }

  /// The words for a person. An answer that they quote is never taken for Markdown.
  ///
  /// - Parameter form: Such as `guidance`, or `image` for the address of its picture.
  func shownWords(_ phrase: Phrase?, form: String = "", _ focus: Focus) throws -> String? {
    guard let phrase else { return nil }
    // pyxform writes a dash where a translation is missing, and another language is of more use.
    for language in [language] + self.form.languages {
      guard let pieces = try pieces(of: phrase, form: form, focus, in: language) else { continue }
      let words = try fill(
        pieces, focus, quoting: form.isEmpty || form == "guidance" ? Markup.escape : { $0 }
      ).trimmed
      if words != "-", !words.hasSuffix("/-") { return words }
    }
    return nil
  }

  private func pieces(of phrase: Phrase, form: String, _ focus: Focus, in language: String?) throws
    -> [Phrase.Piece]?
  {
    switch phrase {
    case .pieces(let pieces): return form.isEmpty ? pieces : nil
    case .pictured(let text, let picture):
      return form.isEmpty
        ? [.text(text)] : form == "image" ? [.text("jr://images/\(picture)")] : nil
    case .translation(let reference):
      guard let language else { return nil }
      return self.form.translations.pieces(
        of: try text(evaluate(reference, focus)), form: form, in: language)
    }
  }

  private func fill(_ pieces: [Phrase.Piece], _ focus: Focus, quoting: (String) -> String) throws
    -> String
  {
    // Words can quote other words, through `jr:itext()`, without end.
    quotingDepth += 1
    defer { quotingDepth -= 1 }
    guard quotingDepth <= 4 else { throw SatchelError.invalid(tr("Its words quote themselves.")) }
    return try pieces.reduce("") { words, piece in
      switch piece {
      case .text(let text): words + text
      case .output(let expression):
        words + quoting(try joinedText(evaluate(expression, Focus(on: focus.origin))))
      }
    }
  }

  private func joinedText(_ value: Value) throws -> String {
    try spread([value]).map(text).joined(separator: ", ")
  }
}
