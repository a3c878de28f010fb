/// One change to a report's answers.
package enum AnswerEdit: Sendable {
  /// A JSON Merge Patch.
  case patch(JSONValue)
  /// A value as a person types it, read as the field's type.
  case set(field: String, text: String)
  /// A value at a path of keys and list positions. Nil removes it.
  case put(JSONValue?, at: [String])

  package func apply(to payload: JSONValue, of form: Form) throws -> JSONValue {
    switch self {
    case .set(let field, let text): return payload.merging(try form.patch(setting: field, to: text))
    case .put(let value, let path):
      try Self.refuseGaps(on: path, in: payload)
      return .object(try JSONObject(json: payload.putting(value, at: path[...])))

    case .patch(let patch):
      guard patch.object != nil else {
        throw SatchelError.invalid(
          tr("The answers must be a JSON object."),
          hint: tr(#"Write them like {"condition": "good"}."#))
      }
      return payload.merging(patch)
    }
  }

  /// Putting something beyond the end of a list would take the place of the whole list.
  private static func refuseGaps(on path: [String], in payload: JSONValue) throws {
    for (depth, step) in path.enumerated() {
      guard let count = payload.value(at: Array(path[..<depth]))?.array?.count,
        Int(digits: step.utf8) ?? .max > count
      else { continue }
      throw SatchelError.invalid(
        tr("\(path.joined(separator: ".")) is in an entry that is not there."),
        hint: tr("Entries count from 0, and the next is \(count)."))
    }
  }
}
