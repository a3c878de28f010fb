/// A person's ruling on an open operation (C3).
package struct Decision: Equatable, Sendable {
  package enum Outcome: String, Sendable, JSONConvertible {
    case accepted, dismissed
  }

  package let outcome: Outcome
  package let by: String
  package let reason: String
  package let time: Timestamp

  package init(outcome: Outcome, by: String, reason: String, time: Timestamp) {
    (self.outcome, self.by, self.reason, self.time) = (outcome, by, reason, time)
  }
}

extension Decision: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      outcome: json.get("outcome"), by: json.get("by"), reason: json.get("reason"),
      time: json.get("time"))
  }

  package var json: JSONValue {
    .record(["outcome": outcome, "by": by, "reason": reason, "time": time])
  }
}
