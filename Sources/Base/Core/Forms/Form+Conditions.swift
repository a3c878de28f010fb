/// The one rule for `showIf`.
extension Form {
  /// The answers that would be signed, and the fields that `showIf` hides. Answers to those are
  /// left out, unless the schema wants them, in which case that field is shown.
  package func applicable(_ payload: JSONValue) -> (
    payload: JSONValue, hidden: [String], leftOut: [String]
  ) {
    guard !conditions.isEmpty else { return (payload, [], []) }
    var wanted = Set<String>()
    while true {
      var kept = payload
      var pruning = Pruning(wanted: wanted)
      // Leaving one answer out can hide another field.
      for _ in 0...conditions.count {
        pruning.hidden = []
        let next =
          pruned(kept, of: root, name: [], place: [], scope: kept, &pruning) ?? .emptyObject
        if next == kept { break }
        kept = next
      }
      let faults = schema.faults(in: kept)
      let missed = pruning.hidden.filter { name in
        faults.contains { $0.field == name || $0.field.hasPrefix(name + ".") }
      }
      if missed.isEmpty { return (kept, pruning.hidden, pruning.leftOut) }
      wanted.formUnion(missed)
    }
  }

  private struct Pruning {
    let wanted: Set<String>
    var hidden: [String] = []
    /// Those of them that had answers.
    var leftOut: [String] = []
  }

  private func pruned(
    _ value: JSONValue?, of field: FormField, name: [String], place: [String], scope: JSONValue,
    _ pruning: inout Pruning
  ) -> JSONValue? {
    if let condition = conditions[name.joined(separator: ".")],
      !condition.faults(in: scope).isEmpty,
      !pruning.wanted.contains(place.joined(separator: "."))
    {
      pruning.hidden.append(place.joined(separator: "."))
      if value != nil { pruning.leftOut.append(place.joined(separator: ".")) }
      return nil
    }
    if let entry = field.entry, let items = value?.array {
      return .array(
        items.enumerated().map {
          pruned(
            $1, of: entry, name: name, place: place + [String($0)], scope: scope.adding($1),
            &pruning) ?? $1
        })
    }
    var object = value?.object
    var hiddenKeys = Set<Bytes>()
    for child in field.children {
      guard let key = child.path.last else { continue }
      let kept = pruned(
        object?[key], of: child, name: name + [key], place: place + [key], scope: scope, &pruning)
      if let kept { object?[key] = kept } else { hiddenKeys.insert(Bytes(key)) }
    }
    // All at once, since each removal from an object takes as long as the object is wide.
    object = object.map {
      JSONObject(unique: $0.members.filter { !hiddenKeys.contains(Bytes($0.key)) })
    }
    return object?.json ?? value
  }
}
