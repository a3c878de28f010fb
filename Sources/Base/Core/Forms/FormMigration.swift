/// How answers to an earlier version of a form become answers to this one.
///
/// The steps run in this order: drop, rename, map, default. So `drop` uses the old names, and
/// `map` and `default` use the new ones. A name may be a dotted path.
package struct FormMigration: Sendable {
  package let from: Int
  package let dropped: [String]
  package let renamed: [(old: String, new: String)]
  let mapped: [(field: String, values: JSONObject)]
  let defaults: JSONObject

  init(_ json: JSONValue) throws {
    from = try json.get("from")
    dropped = try json.optional("drop") ?? []
    renamed = try (json.optional("rename") ?? JSONObject()).members.map {
      ($0, try String(json: $1))
    }
    mapped = try (json.optional("map") ?? JSONObject()).members.map {
      ($0, try JSONObject(json: $1))
    }
    defaults = try json.optional("default") ?? JSONObject()
  }

  func apply(to answers: inout MigratedAnswers) {
    var payload = answers.payload
    func leave(_ field: String) {
      if let value = payload[dotted: field] { answers.leftBehind[field] = value }
      payload[dotted: field] = nil
    }
    dropped.forEach(leave)
    // All are lifted before any is put down, so that two fields can swap names.
    let moving = renamed.compactMap { old, new in payload[dotted: old].map { (new, $0) } }
    for (old, _) in renamed { payload[dotted: old] = nil }
    for (new, value) in moving {
      leave(new)
      payload[dotted: new] = value
    }
    for (field, values) in mapped {
      func translated(_ value: JSONValue) -> JSONValue {
        values[value.string ?? value.description] ?? value
      }
      guard let value = payload[dotted: field] else { continue }
      payload[dotted: field] = value.array.map { .array($0.map(translated)) } ?? translated(value)
    }
    for (field, value) in defaults.members where payload[dotted: field] == nil {
      payload[dotted: field] = value
    }
    answers.payload = payload
  }
}

/// Answers on a later version of their form.
package struct MigratedAnswers: Sendable {
  package var form: Form
  package var payload: JSONValue
  /// Answers that the later version has no place for, by their old names.
  package var leftBehind = JSONObject()

  package init(form: Form, payload: JSONValue) {
    self.form = form
    self.payload = payload
  }

  /// Leaves behind each answer that its form has no field for, in groups and entries too.
  mutating func setAsideStrays() {
    func kept(_ value: JSONValue, as field: FormField, at name: String) -> JSONValue {
      if let entries = value.array, let entry = field.entry {
        return .array(entries.enumerated().map { kept($1, as: entry, at: "\(name)\($0).") })
      }
      // A schema that names no fields takes any.
      guard var members = value.object, !field.children.isEmpty, Position(value) == nil else {
        return value
      }
      for (key, answer) in members.members {
        members[key] = field.child(key).map { kept(answer, as: $0, at: "\(name)\(key).") }
        if members[key] == nil { leftBehind[name + key] = answer }
      }
      return .object(members)
    }
    payload = kept(payload, as: form.root, at: "")
  }

  /// Says which answers were left behind, so that none vanishes unseen.
  package var warnings: [Warning] {
    guard !leftBehind.members.isEmpty else { return [] }
    let list = leftBehind.members.map { "\($0) = \($1)" }.joined(separator: ", ")
    return [
      Warning(
        .answersLeftBehind,
        tr(
          "The form \(form.name) has no place for these answers, which stay in the report's history: \(list)."
        )
      )
    ]
  }
}
