import SatchelCore

/// How many reports are in each state.
public struct ReportCounts: Equatable, Sendable, JSONRepresentable {
  var byState: [ReportState: Int] = [:]

  /// The number in one state.
  public subscript(state: ReportState) -> Int { byState[state] ?? 0 }

  /// Those that are in conflict or rejected.
  package var toSettle: Int { self[.conflict] + self[.rejected] }

  package var json: JSONValue {
    .object(JSONObject(unique: ReportState.allCases.map { ($0.rawValue, self[$0].json) }))
  }
}
