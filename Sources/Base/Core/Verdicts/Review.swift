/// What the office has made of a report's newest revision.
public enum ReviewState: String, CaseIterable, Sendable, JSONConvertible {
  /// Nobody has judged this revision yet.
  case received
  /// It is good.
  case approved
  /// It goes back to its inspector, to be corrected.
  case returned
  /// It stays in the record, and leaves tables and counts.
  case void
}

/// A person's mark on one revision of a report.
public struct Review: Equatable, Sendable {
  /// What they made of it.
  public let state: ReviewState
  /// The revision that they saw.
  public let revision: Int
  /// Who they are.
  public let by: String
  /// Why, in their words. A returned report always has one.
  public let reason: String?
  /// When, by the depot's clock.
  public let time: Timestamp

  package init(state: ReviewState, revision: Int, by: String, reason: String?, time: Timestamp) {
    self.state = state
    self.revision = revision
    self.by = by
    self.reason = reason
    self.time = time
  }

  /// Such as `Returned by clerk, 2027-03-04 14:30 UTC: The photo is blurred`.
  package var sentence: String {
    let opening = tr("\(state.title) by \(by), \(time.readable)")
    return reason.map { tr("\(opening): \($0)") } ?? opening
  }
}

extension ReviewState {
  package var title: String {
    switch self {
    case .received: tr("Received")
    case .approved: tr("Approved")
    case .returned: tr("Returned")
    case .void: tr("Void")
    }
  }
}

extension Review: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      state: json.get("state"), revision: json.get("revision"), by: json.get("by"),
      reason: json.optional("reason"), time: json.get("time"))
  }

  package var json: JSONValue {
    .record(["state": state, "revision": revision, "by": by, "reason": reason, "time": time])
  }
}

extension [Review] {
  /// The mark that holds, of a report with these and that head.
  package func current(onRevision head: Int?) -> Review? {
    last.flatMap { $0.revision == head ? $0 : nil }
  }

  package func state(ofRevision head: Int?) -> ReviewState {
    current(onRevision: head)?.state ?? .received
  }
}
