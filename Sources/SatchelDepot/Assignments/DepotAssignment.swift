import SatchelCore

/// An assignment with where it stands at the depot.
public struct DepotAssignment: Sendable, JSONRepresentable {
  /// The job.
  public let assignment: Assignment
  /// Whether it has been cancelled.
  public let isCancelled: Bool
  /// How many accepted reports answer it.
  public let reportCount: Int

  package var json: JSONValue {
    assignment.json.adding(.record(["cancelled": isCancelled, "reports": reportCount]))
  }
}
