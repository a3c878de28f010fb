/// One change to a report's answers.
package enum AnswerEdit: Sendable {
  /// A JSON Merge Patch.
  case patch(JSONValue)
  /// A value as a person types it, read as the field's type.
  case set(field: String, text: String)
  /// A value at a path of keys and list positions. Nil removes it.
  case put(JSONValue?, at: [String])
  case replace(JSONValue)

  package func apply(to payload: JSONValue, of form: Form) throws -> JSONValue {
    switch self {
    case .set(let field, let text): return payload.merging(try form.patch(setting: field, to: text))
    case .put(let value, let path):
      return .object(try JSONObject(json: payload.putting(value, at: path[...])))
    case .replace(let answers): return .object(try JSONObject(json: answers))
    case .patch(let patch):
      guard patch.object != nil else {
        throw SatchelError.invalid(
          tr("The answers must be a JSON object."),
          hint: tr(#"Write them like {"condition": "good"}."#))
      }
      return payload.merging(patch)
    }
  }
}
