import SatchelCore

/// How many reports are in each state.
public struct ReportCounts: Equatable, Sendable, JSONRepresentable {
  var byState: [ReportState: Int] = [:]
  /// Those that the office has sent back. They are also counted in their states.
  public internal(set) var returned = 0

  /// The number in one state.
  public subscript(state: ReportState) -> Int { byState[state] ?? 0 }

  /// Those that are in conflict, rejected or returned.
  package var toSettle: Int { self[.conflict] + self[.rejected] + returned }

  package var json: JSONValue {
    .object(JSONObject(unique: ReportState.allCases.map { ($0.rawValue, self[$0].json) }))
  }
}
