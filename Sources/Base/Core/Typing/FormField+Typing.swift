/// Reads what a person types for a field: in a flag, on a screen, or in a cell of the plan.
extension FormField {
  private static let flags = [
    "true": true, "yes": true, "y": true, "1": true,
    "oui": true, "sí": true, "si": true, "ndiyo": true, "ndio": true, "نعم": true,
    "false": false, "no": false, "n": false, "0": false,
    "non": false, "hapana": false, "لا": false,
  ]

  /// What a text for one of this group's fields answers: that field, or both if it is a position
  /// that was pasted into one of its coordinates.
  package func answers(typed text: String, for child: FormField, custom: NumberCustom = .unknown)
    throws -> JSONObject
  {
    let key = child.path.last ?? ""
    if isPosition, PositionSpelling.keys.prefix(2).contains(key),
      let pair = PositionSpelling.pasted(text)
    {
      return pair
    }
    return JSONObject(unique: [(key, try child.value(typed: text, custom: custom))])
  }

  package var isPosition: Bool { child("lat") != nil && child("lon") != nil }

  /// As the type that the field has, so `007` stays text in a text field.
  package func value(typed text: String, custom: NumberCustom = .unknown) throws -> JSONValue {
    if let choice = choice(typed: text) { return choice }
    if types.contains("string") { return .string(inItsFormat(text)) }
    if types.contains("number") || types.contains("integer") {
      return .number(try number(typed: text, custom: custom))
    }
    if types.contains("boolean") {
      guard let flag = Self.flags[text.matchKey] else {
        throw SatchelError.invalid(
          tr("\(name) must be yes or no, and \(Self.quoted(text)) is neither."))
      }
      return .bool(flag)
    }
    let word = text.trimmed
    if types.contains("array"), !word.hasPrefix("[") {
      let item = FormField(path: path, schema: schema["items"] ?? .bool(true))
      return .array(try word.listedItems.map { try item.value(typed: $0, custom: custom) })
    }
    if isPosition, !word.hasPrefix("{") {
      guard let position = PositionSpelling.position(word) else {
        throw SatchelError.invalid(
          tr(
            "\(name) must be a position, and \(Self.quoted(text)) cannot be read as one for certain."
          ),
          hint: tr("Write it like -3.3712, 36.6854 or 3.3712 S, 36.6854 E."))
      }
      return position.json
    }
    if types.contains("array") || types.contains("object") {
      return try locatingErrors(in: name) { try JSONValue(parsing: Bytes(word)) }
    }
    return (try? JSONValue(parsing: Bytes(word))) ?? .string(text)
  }

  /// By its value, or else by its title.
  private func choice(typed text: String) -> JSONValue? {
    let choices = choices
    let named =
      choices.named(text) { $0.value.string ?? $0.value.description }
      ?? choices.filter { $0.title != nil }.named(text) { $0.title ?? "" }
    return named?.value
  }

  /// What cannot be read stays as it is, for the schema to name.
  private func inItsFormat(_ text: String) -> String {
    switch schema["format"]?.string {
    case "date": CalendarDay(typed: text)?.description ?? text
    case "time", "date-time": text.withPlainDigits
    default: text
    }
  }

  private func number(typed text: String, custom: NumberCustom) throws -> JSONNumber {
    if let axis = path.last.flatMap(Coordinate.Axis.init) {
      guard let coordinate = Coordinate(text, on: axis) else {
        let example = axis == .latitude ? tr("-3.3712 or 3.3712 S") : tr("-36.6854 or 36.6854 W")
        throw SatchelError.invalid(
          axis == .latitude
            ? tr("\(name) must be a latitude, and \(Self.quoted(text)) is not one.")
            : tr("\(name) must be a longitude, and \(Self.quoted(text)) is not one."),
          hint: tr(
            "Write it like \(example). South and west need their minus sign or their letter."))
      }
      return coordinate.degrees
    }
    let spelling = NumberSpelling(text, custom: custom)
    if let number = spelling.number { return number }
    guard let (whole, fraction) = spelling.readings else {
      throw SatchelError.invalid(
        tr("\(name) must be a number, and \(Self.quoted(text)) is not one."),
        hint: tr("Write it like 2.5 or -1200, with no unit."))
    }
    throw SatchelError.invalid(
      tr("\(name) must be a number, and \(Self.quoted(text)) could be \(whole) or \(fraction)."),
      hint: tr("Write the one that you mean."))
  }

  private static func quoted(_ text: String) -> String { "\"\(text.abridged(to: 100))\"" }
}

extension String {
  /// What stands between its commas.
  package var listedItems: [String] {
    split(whereSeparator: ",\u{60c}\u{ff0c}".contains).map(\.trimmed)
  }

  /// Words to follow "must be a number" or "a date", if that is because it could be two. They
  /// quote nothing, since a verdict has no answers in it.
  package var doubt: String {
    guard utf8.count <= 100 else { return "" }
    if DateSpelling(self).isAmbiguous {
      return tr(", since its day and month could be either way round")
    }
    let isDoubtful = [NumberCustom.unknown, .groupingPoint].contains {
      NumberSpelling(self, custom: $0).readings != nil
    }
    return isDoubtful ? tr(", and its mark could be for thousands or for decimals") : ""
  }
}
