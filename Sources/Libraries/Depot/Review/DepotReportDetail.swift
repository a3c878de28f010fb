import SatchelCore

/// All that the depot knows of one report.
public struct DepotReportDetail: Sendable, JSONRepresentable {
  /// The report as a list shows it.
  public let report: DepotReport
  /// The head, on the newest form version that it can be migrated to (V14).
  package let answers: MigratedAnswers?
  /// Those of the form that `answers` are on, or with no head of its newest operation's.
  package let rules: ReportRules?
  /// How its head breaks the rules of its XForm. A flag rejects nothing.
  public let flags: [FieldFault]
  /// The photos of its head, and then any that an app with no keys added.
  public let photos: [HeldPhoto]
  /// Its operations, in the order of their arrival.
  public let history: [HistoryItem]
  /// Every mark that the office has made on it, oldest first.
  public let reviews: [Review]
  /// That it is returned, and its inspector cannot be told.
  package let warnings: [Warning]
  /// As the plan now has it.
  package let assignment: Assignment?
  /// For each proposal that waits for a decision, how it differs from the head.
  package let proposals: [(item: HistoryItem, comparison: Comparison)]
  /// The phone's XML that its answers began as.
  package let submission: HeldPhoto?
  /// The reports that only repeat it. Their extra files are among `photos`.
  package let duplicates: [ReportID]
  /// For each proposal from a phone, the checks that it failed.
  package let reasons: [OperationID: [FieldFault]]

  /// The head's answers, on the newest form version that they migrate to. Nil if there is no head.
  public var payload: JSONValue? { answers?.payload }

  /// Returns how an open proposal differs from the head, or nil if it is not one of this report's.
  public func comparison(for proposal: OperationID) -> Comparison? {
    proposals.first { $0.item.id == proposal }?.comparison
  }

  package var json: JSONValue {
    report.json.adding(
      .record([
        "schemaVersion": answers?.form.version, "payload": answers?.payload,
        "leftBehind": answers?.leftBehind,
        "flags": flags.map { JSONValue.record(["field": $0.field, "message": $0.reason]) },
        "photos": photos, "history": history, "reviews": reviews, "submission": submission,
        "duplicates": duplicates,
        "proposals": proposals.map {
          JSONValue.record([
            "operationId": $0.item.operation.id, "fields": $0.comparison,
            "faults": reasons[$0.item.id] ?? [],
          ])
        },
      ]))
  }
}
