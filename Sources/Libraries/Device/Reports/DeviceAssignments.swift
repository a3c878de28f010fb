import SatchelCore

/// The account's assignments, as of the last receipt.
package struct DeviceAssignments {
  let store: DeviceStore

  package func all() throws -> [DeviceAssignment] { try store.read(Self.all) }

  /// Its ID if it has none, or is no longer this account's.
  package func title(of id: String) throws -> String {
    try store.read { try $0.assignmentLine(id) }.flatMap {
      try Assignment(json: JSONValue(parsing: $0)).title
    } ?? id
  }

  /// What a person should know who starts a report on these (D11).
  package func warnings(onStarting subjects: [ReportSubject]) throws -> [Warning] {
    try store.read { try Self.warnings(onStarting: subjects, $0) }
  }

  static func all(_ db: DeviceReadTransaction) throws -> [DeviceAssignment] {
    let done = try db.doneAssignments()
    return try db.assignmentLines().map { line in
      let assignment = try Assignment(json: JSONValue(parsing: line))
      return DeviceAssignment(
        assignment: assignment, report: try db.summaries(ofAssignment: assignment.id).last,
        isDone: done.contains(assignment.id))
    }
  }

  static func warnings(onStarting subjects: [ReportSubject], _ db: DeviceReadTransaction) throws
    -> [Warning]
  {
    let done = AssignmentIDs(Array(try db.doneAssignments()))
    return subjects.compactMap { subject in
      guard case .assignment(let typed) = subject.kind, let id = done[typed] else { return nil }
      return Warning(
        .assignmentDone, tr("The depot already has a report for \(id), so this is a second one."))
    }
  }
}
