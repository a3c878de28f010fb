/// A job for one account, to be reported on one form.
public struct Assignment: Equatable, Sendable {
  /// The organisation's own name for it.
  public var id: String
  /// Who is to do it.
  public var account: String
  /// The ID of its form.
  public var formID: String
  /// What people call it.
  public var title: String?
  /// When it is due. This decides nothing.
  public var due: CalendarDay?
  /// Further facts, from which a form can fill in answers. Each must be text.
  public var details: JSONObject
  /// Nil unless it is a row of a table. What its table has no column for stays as the depot has it.
  package var tableColumns: Set<String>?
  /// Its cells such as `1.200`, which as numbers can be read in two ways. Each has the spelling that its
  /// column settles, if that does.
  package var twofoldNumbers: [String: String?] = [:]

  /// Makes an assignment.
  public init(
    id: String, account: String, formID: String, title: String? = nil, due: CalendarDay? = nil,
    details: JSONObject = [:]
  ) {
    self.id = id
    self.account = account
    self.formID = formID
    self.title = title
    self.due = due
    self.details = details
  }
}

extension Assignment {
  /// Compares what they say, wherever they came from.
  public static func == (left: Self, right: Self) -> Bool { left.json == right.json }

  /// The name of the row of an entity list that it is a visit to.
  package var entity: String? {
    details[EntityList.planColumn]?.string.map(\.asNewName).flatMap { $0.isEmpty ? nil : $0 }
  }

  /// With all of `old` that its table did not speak of.
  package func completed(from old: Assignment) -> Assignment {
    guard let tableColumns else { return self }
    var whole = self
    whole.title = title ?? (tableColumns.contains("title") ? nil : old.title)
    whole.due = due ?? (tableColumns.contains("due") ? nil : old.due)
    whole.details = old.details
    let oldKeys = Dictionary(old.details.keys.map { ($0.matchKey, $0) }) { first, _ in first }
    for (key, value) in details.members {
      let oldKey = old.details[key] == nil ? oldKeys[key.matchKey] : key
      if oldKey != nil || value != "" { whole.details[oldKey ?? key] = value }
    }
    return whole
  }
}

extension Assignment: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      id: json.get("id"), account: json.get("account"), formID: json.get("form"),
      title: json.optional("title"), due: json.optional("due"),
      details: json.optional("details") ?? [:])
  }

  package var json: JSONValue {
    .record([
      "id": id, "account": account, "form": formID, "title": title, "due": due, "details": details,
    ])
  }
}
