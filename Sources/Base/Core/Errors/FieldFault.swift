/// One thing wrong with one field of a report, one cell of a table, or one part of a store.
public struct FieldFault: Hashable, Sendable, CustomStringConvertible {
  /// A dotted path such as `position.lat`, or other words for the place. It is empty when the fault
  /// lies with the whole.
  public let field: String
  /// What is wrong, in English.
  public private(set) var reason: String
  /// The two parts of the reason.
  private let problem: String
  private let remedy: Remedy?

  package init(_ field: String, _ problem: String, remedy: Remedy? = nil) {
    self.field = field
    self.problem = problem
    self.remedy = remedy
    reason = problem.followed(by: remedy?.plainWords)
  }

  package func worded(by wording: RemedyWording) -> Self {
    var fault = self
    fault.reason = problem.followed(by: remedy.map(wording))
    return fault
  }

  /// The place and the reason.
  public var description: String { field.isEmpty ? reason : tr("\(field): \(reason)") }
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
