/// An answer under a key that its form does not have, and that is nearly one which it has. No
/// rule of the form sees it.
struct StrayAnswer {
  /// Dotted, as faults name them.
  let field: String
  let meant: String
  let question: String

  /// The first few, since each is compared with every key beside it.
  static func all(in value: JSONValue, on field: FormField, at place: [String] = [])
    -> [StrayAnswer]
  {
    if let entry = field.entry, let items = value.array {
      return items.enumerated().flatMap { all(in: $1, on: entry, at: place + [String($0)]) }
    }
    guard let members = value.object?.members, let known = field.schema["properties"]?.object else {
      return []
    }
    let mostCompared = 20
    let strays = members.lazy.filter { known[$0.key] == nil }.prefix(mostCompared).compactMap {
      key, _ -> StrayAnswer? in
      // A question that has its answer needs no other, unless the two differ only in spelling.
      let open = known.keys.filter { value[$0] == nil || $0.matchKey == key.matchKey }
      guard let near = key.visible.trimmed.nearest(among: open) else { return nil }
      return StrayAnswer(
        field: (place + [key]).joined(separator: "."),
        meant: (place + [near]).joined(separator: "."),
        question: tr("Did you mean `\(near)`?"))
    }
    return Array(strays)
      + members.filter { $1.object != nil || $1.array != nil }.flatMap { key, value in
        field.child(key).map { all(in: value, on: $0, at: place + [key]) } ?? []
      }
  }

  var warning: Warning {
    Warning(
      .inputDoubtful,
      tr("The form has no field \(field), so none of its rules checks that answer. \(question)"))
  }

  /// The fault with this as its likely cause, if it is about either key.
  func explain(_ fault: FieldFault) -> FieldFault {
    guard [field, meant].contains(fault.field) else { return fault }
    return FieldFault(
      fault.field,
      "\(fault.reason). \(fault.field == meant ? tr("An answer is under \(field). ") : "")\(question)"
    )
  }
}
