extension Form {
  /// The merge patch for `FIELD=VALUE` as a person types it. Empty text clears the answer.
  package func patch(setting name: String, to text: String) throws -> JSONValue {
    let freeField = root.isGroup ? nil : FormField(path: [name], schema: .bool(true))
    guard let field = root.field(at: name) ?? root.field(at: name.visible) ?? freeField else {
      let known = root.leaves.map(\.name)
      throw SatchelError.invalid(
        tr("The form \(id) has no field \(name).\(name.suggestion(among: known))"),
        hint: tr("Its fields are: \(known.joined(separator: ", ")). Give a list whole, as JSON."))
    }
    let groups = field.path.dropLast()
    let group = groups.reduce(root) { $0.child($1) ?? $0 }
    let answers =
      text.visible.isEmpty
      ? JSONObject(unique: field.path.suffix(1).map { ($0, .null) })
      : try group.answers(typed: text, for: field)
    return groups.reversed().reduce(answers.json) { .object(JSONObject(unique: [($1, $0)])) }
  }

  /// The answers that an assignment's details supply, and by column those that do not fit.
  package func prefilled(from details: JSONObject) -> (answers: JSONValue, misfits: [FieldFault]) {
    var answers = JSONValue.emptyObject
    var misfits: [FieldFault] = []
    for (field, column) in json["prefill"]?.object?.members ?? [] {
      guard let cell = column.string.flatMap({ details.members.named($0, by: \.key) }),
        let text = cell.value.string, !text.isEmpty
      else { continue }
      do {
        let patch = try patch(setting: field, to: text)
        answers = answers.merging(patch)
        misfits += schema.faults(in: patch).filter { $0.field == field }.map {
          FieldFault(
            cell.key,
            tr("\(field) \($0.reason), so \"\(text.abridged(to: 100))\" will have to be corrected.")
          )
        }
      } catch {
        misfits.append(
          FieldFault(cell.key, tr("\(SatchelError(error).message) It will not be filled in.")))
      }
    }
    return (answers, misfits)
  }
}
