import SatchelCore

/// Names a revision as a device would. After a restore, its number may mean another.
struct RevisionTag: Sendable, JSONConvertible {
  let id: OperationID
  let hash: Digest

  init(_ entry: ReportHistory.Entry) {
    id = entry.id
    hash = entry.hash
  }

  init(json: JSONValue) throws {
    guard let parts = json.string?.split(separator: ".").map(String.init), parts.count == 2,
      let id = OperationID(parts[0]), let hash = Digest(hex: parts[1])
    else { throw JSONValue.expected("a revisionTag") }
    self.id = id
    self.hash = hash
  }

  var json: JSONValue { .string("\(id).\(hash)") }
}
