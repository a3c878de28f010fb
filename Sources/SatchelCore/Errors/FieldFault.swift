/// One thing wrong with one field of a report, or one cell of a table.
package struct FieldFault: Hashable, Sendable, CustomStringConvertible {
  /// A dotted path such as `position.lat`. It is empty when the fault lies with the whole.
  package let field: String
  package let reason: String

  package init(_ field: String, _ reason: String) {
    self.field = field
    self.reason = reason
  }

  package var description: String { field.isEmpty ? reason : "\(field): \(reason)" }
}

extension FieldFault: JSONConvertible {
  package init(json: JSONValue) throws {
    self.init(try json.get("field"), try json.get("reason"))
  }

  package var json: JSONValue { .record(["field": field, "reason": reason]) }
}
