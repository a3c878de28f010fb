/// A person's ruling on a proposal. Its verdict says whether they accepted it.
public struct Decision: Equatable, Sendable {
  package enum Outcome: String, Sendable, JSONConvertible {
    case accepted, dismissed
  }

  package let outcome: Outcome
  /// Who decided.
  public let by: String
  /// Why, in their words.
  public let reason: String
  /// When, by the depot's clock.
  public let time: Timestamp

  package init(outcome: Outcome, by: String, reason: String, time: Timestamp) {
    self.outcome = outcome
    self.by = by
    self.reason = reason
    self.time = time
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
