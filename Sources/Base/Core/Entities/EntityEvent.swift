/// A change in its place in the ledger, with whoever made it.
package struct EntityEvent: Sendable {
  /// A person's word on changes that could not all stand (L5).
  package struct Settlement: Equatable, Sendable, JSONConvertible {
    /// Nil where it is about a whole change whose base is missing.
    package let property: String?
    package let kept: EntityChange.Key?
    package let dropped: EntityChange.Key?

    package init(property: String?, kept: EntityChange.Key?, dropped: EntityChange.Key?) {
      self.property = property
      self.kept = kept
      self.dropped = dropped
    }

    package init(json: JSONValue) throws {
      try self.init(
        property: json.optional("property"), kept: json.optional("kept"),
        dropped: json.optional("dropped"))
    }

    package var json: JSONValue {
      .sparse(["property": property, "kept": kept, "dropped": dropped])
    }
  }

  /// A settlement's has a key, and no values.
  package var change: EntityChange
  package var settlement: Settlement?
  package let by: String
  package let time: Timestamp
  package let reason: String?
  /// Nil if the office made it.
  package private(set) var report: (id: ReportID, account: String)?
  /// Its position in the ledger.
  package var place = 0
  /// Whether its report is void, or has been corrected so that it does not make this change.
  package var isVoid = false

  package init(_ change: EntityChange, by person: String, reason: String?, time: Timestamp) {
    self.change = change
    by = person
    self.reason = reason
    self.time = time
  }

  package init(_ change: EntityChange, in operation: ReportOperation, place: Int) {
    self.init(
      change, by: operation.author.by, reason: operation.reason, time: operation.author.time)
    report = (operation.reportID, operation.author.account)
    self.place = place
  }

  package var key: EntityChange.Key { change.link.key }
}

/// The office's record, which a ledger entry names by its hash.
extension EntityEvent: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      json.get("change"), by: json.get("by"), reason: json.optional("reason"),
      time: json.get("time"))
    settlement = try json.optional("settlement")
    guard change.isSound else { throw JSONValue.expected(tr("a change to a list")) }
  }

  package var json: JSONValue {
    .sparse([
      "v": 1, "change": change, "settlement": settlement, "by": by, "reason": reason, "time": time,
    ])
  }
}
