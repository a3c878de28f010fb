import SatchelCore

extension XFormLogic {
  package func edits(typed texts: [String], at place: [String], in context: FillingContext) throws
    -> [AnswerEdit]
  {
    guard let field = xform.root.field(atPlace: place), !field.isGroup else {
      throw SatchelError.invalid(tr("The form has no such question."), hint: tr("Reload the page."))
    }
    let isEmpty = texts.allSatisfy(\.isEmpty)
    return [.put(isEmpty ? nil : Self.answer(typed: texts, to: field, in: context), at: place)]
  }

  private static func answer(typed texts: [String], to field: Field, in context: FillingContext)
    -> JSONValue
  {
    let custom = context.screen?.numberCustom ?? .unknown
    let appearances = field.control?.appearances ?? []
    var text = texts[0]
    switch field.type {
    case .choices: return texts.json
    case .point:
      let parts = zip(GeoPoint.keys, texts).filter { !$1.trimmed.isEmpty }
      // A pasted pair is newer than what still stands in the other box.
      let answers = parts.map { AnswerType.partOfPoint(typed: $1, for: $0, custom) }
      return answers.sorted { $0.members.count < $1.members.count }.reduce(.emptyObject) {
        $0.merging($1.json)
      }
    case .integer, .decimal:
      return NumberSpelling(text, custom: custom).number.map(JSONValue.number) ?? .string(text)
    case .date where appearances.contains("year") && text.withPlainDigits.count == 4:
      text += "-01-01"
    case .date where appearances.contains("month-year") && text.withPlainDigits.count == 7:
      text += "-01"
    default: break
    }
    return field.type.answer(typed: text, LocalClock(context)) ?? .string(text)
  }
}
