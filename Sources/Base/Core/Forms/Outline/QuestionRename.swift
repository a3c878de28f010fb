/// A person's word that a question, or a repeat, of one version of a form is the same as one with
/// another name in other versions. It changes how answers are read, and never the answers (A5).
package struct QuestionRename: Hashable, Sendable {
  /// The keys that lead to each repeat that it is in, by the repeats' newest names.
  package var repeats: [[String]]
  /// Its keys within the last of those.
  package let from: [String]
  package let to: [String]

  package init(in repeats: [[String]], from: [String], to: [String]) {
    self.repeats = repeats
    self.from = from
    self.to = to
  }

  package var oldName: String { (repeats.joined() + from).joined(separator: ".") }
  package var newName: String { (repeats.joined() + to).joined(separator: ".") }
}

extension QuestionRename: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(in: json.get("repeats"), from: json.get("from"), to: json.get("to"))
  }

  package var json: JSONValue { .record(["repeats": repeats, "from": from, "to": to]) }
}
