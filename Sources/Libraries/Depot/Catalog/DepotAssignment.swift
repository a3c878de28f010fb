import SatchelCore

/// An assignment with where it stands at the depot.
public struct DepotAssignment: Sendable, JSONRepresentable {
  /// The job.
  public let assignment: Assignment
  /// Whether it has been cancelled.
  public let isCancelled: Bool
  /// How many accepted reports answer it, without void ones.
  public let reportCount: Int

  package var isOpen: Bool { !isCancelled && reportCount == 0 }

  /// What a person should know who has just given it to its account.
  package var warningsOnMoving: [Warning] {
    guard reportCount > 0, !isCancelled else { return [] }
    let message =
      tr(
        "\(assignment.id) is already done: it has \(reportCount, "report"). \(assignment.account) will see it as done. For another visit, add an assignment with a new ID."
      )
    return [Warning(.assignmentDone, message)]
  }

  package var json: JSONValue {
    assignment.json.adding(.record(["cancelled": isCancelled, "reports": reportCount]))
  }
}
