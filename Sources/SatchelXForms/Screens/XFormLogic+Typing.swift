import SatchelCore

extension XFormLogic {
  /// What a person typed or ticked for the question at a place, as its answer. What does not fit is
  /// kept as it is, so that it is not lost and a fault names it.
  ///
  /// - Parameters:
  ///   - texts: One for each choice, or for each number of a point.
  ///   - place: The question's keys and list positions.
  ///   - context: Gives the time zone.
  package func answer(typed texts: [String], at place: [String], in context: FillingContext) throws
    -> JSONValue?
  {
    guard let field = xform.root.field(atPlace: place), !field.isGroup else {
      throw SatchelError.invalid("The form has no such question.", hint: "Reload the page.")
    }
    guard texts.contains(where: { !$0.isEmpty }), var text = texts.first else { return nil }
    let appearances = field.control?.appearances ?? []
    switch field.type {
    case .choices: return texts.json
    case .point:
      let numbers = zip(GeoPoint.keys, texts).filter { !$1.trimmed.isEmpty }
      return .object(JSONObject(unique: numbers.map { ($0, Self.number(typed: $1)) }))
    case .integer, .decimal: return Self.number(typed: text)
    case .date where appearances.contains("year") && text.count == 4: text += "-01-01"
    case .date where appearances.contains("month-year") && text.count == 7: text += "-01"
    default: break
    }
    return field.type.shaped(text, LocalClock(at: context.now)) ?? .string(text)
  }

  private static func number(typed text: String) -> JSONValue {
    let word = text.trimmed
    return JSONNumber(word.hasPrefix(".") ? "0" + word : word).map(JSONValue.number)
      ?? .string(text)
  }
}
