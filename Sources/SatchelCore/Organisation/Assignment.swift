/// A job for one account, to be reported on one form.
package struct Assignment: Equatable, Sendable {
  package var id: String
  package var account: String
  package var form: String
  package var title: String?
  package var due: CalendarDay?
  /// Further columns, as text.
  package var details: JSONValue

  package init(
    id: String, account: String, form: String, title: String? = nil, due: CalendarDay? = nil,
    details: JSONValue = .emptyObject
  ) {
    (self.id, self.account, self.form) = (id, account, form)
    (self.title, self.due, self.details) = (title, due, details)
  }
}

extension Assignment: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      id: json.get("id"), account: json.get("account"), form: json.get("form"),
      title: json.optional("title"), due: json.optional("due"),
      details: .object(json.optional("details") ?? JSONObject()))
  }

  package var json: JSONValue {
    .record([
      "id": id, "account": account, "form": form, "title": title, "due": due, "details": details,
    ])
  }
}
