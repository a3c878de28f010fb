/// One thing wrong with one field of a report, one cell of a table, or one part of a store.
public struct FieldFault: Hashable, Sendable, CustomStringConvertible {
  /// A dotted path such as `position.lat`, or other words for the place. It is empty when the fault
  /// lies with the whole.
  public let field: String
  /// What is wrong, in English.
  public let reason: String

  package init(_ field: String, _ reason: String) {
    self.field = field
    self.reason = reason
  }

  /// The place and the reason.
  public var description: String { field.isEmpty ? reason : "\(field): \(reason)" }
}

extension FieldFault {
  /// As `check` and `verify` list it.
  package var asFinding: JSONValue { .record(["subject": field, "message": reason]) }
}

extension FieldFault: JSONConvertible {
  package init(json: JSONValue) throws {
    self.init(try json.get("field"), try json.get("reason"))
  }

  package var json: JSONValue { .record(["field": field, "reason": reason]) }
}
