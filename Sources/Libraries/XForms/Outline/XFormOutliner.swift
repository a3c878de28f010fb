import SatchelCore

extension XFormLogic {
  package func outline(_ detail: FormOutline.Detail) -> FormOutline {
    let context = FillingContext.blank
    guard
      let evaluator = try? Evaluator(
        xform, lists: lists, answers: .emptyObject, context: context, at: context.now)
    else { return FormOutline(form) }
    if case .worded(let language?) = detail {
      evaluator.language = language.language(among: languages) ?? evaluator.language
    }
    var outliner = XFormOutliner(evaluator: evaluator, isWorded: detail != .bare)
    return FormOutline(of: form, root: outliner.item(for: xform.root))
  }
}

private struct XFormOutliner {
  // Not translated: this goes into a file.
  private static let pointParts = zip(
    GeoPoint.keys, ["Latitude", "Longitude", "Altitude (m)", "Accuracy (m)"]
  )
  .map { OutlineItem($0, .decimal, label: $1) }

  private let evaluator: Evaluator
  private let isWorded: Bool
  private var types = CalculatedTypes()
  private var choices: FixedChoices

  init(evaluator: Evaluator, isWorded: Bool) {
    self.evaluator = evaluator
    self.isWorded = isWorded
    choices = FixedChoices(evaluator)
  }

  mutating func item(for field: Field) -> OutlineItem {
    let kind = kind(of: field)
    var children = kind.isPlace ? Self.pointParts : []
    for child in field.children where child.isStored { children.append(item(for: child)) }
    let label =
      isWorded ? evaluator.form.fixedWords(field.control?.label, in: evaluator.language) : nil
    return OutlineItem(
      field.name, kind, label: label?.text,
      isAsked: field.control != nil || (field.isGroup && children.contains(where: \.isAsked)),
      choices: isWorded ? choices.list(for: field) : nil, children: children)
  }

  private mutating func kind(of field: Field) -> AnswerKind {
    guard !field.isGroup else { return field.isRepeat ? .repeating : .group }
    if field.isNote { return .note }
    if field.metadata == .uid || (field.path == ["meta", "deprecatedID"]) { return .instanceID }
    return types.kind(of: field)
  }
}

extension XForm {
  /// Words as they are for every report, with a gap for each answer that they quote. Nil for none.
  ///
  /// - Parameter language: Where it lacks them, another's are of more use than none.
  func fixedWords(_ phrase: Phrase?, in language: String?) -> (text: String, hasGaps: Bool)? {
    guard case .translation(let id) = phrase else {
      return switch phrase {
      case .pieces(let pieces): Self.words(of: pieces)
      case .pictured(let text, _): Self.words(of: [.text(text)])
      default: nil
      }
    }
    for name in [language ?? ""] + languages {
      let pieces = translations.pieces(of: id.literal, in: name)
      if let words = pieces.flatMap(Self.words) { return words }
    }
    return nil
  }

  /// pyxform writes a dash where a translation is missing.
  static func words(of pieces: [Phrase.Piece]) -> (text: String, hasGaps: Bool)? {
    let texts = pieces.map { piece -> String? in
      if case .text(let text) = piece { text } else { nil }
    }
    let plain = Markup(parsing: texts.map { $0 ?? "…" }.joined()).plainText
    return plain.isEmpty || plain == "-" ? nil : (plain, texts.contains(nil))
  }
}
