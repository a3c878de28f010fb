import SatchelCore

/// The account's assignments, as of the last receipt.
package struct DeviceAssignments {
  let store: DeviceStore

  package func all() throws -> [DeviceAssignment] { try store.read(Self.all) }

  /// The most urgent first, of those that show every word, whatever the case or accents.
  package func page(searching typed: String, skipping: Int, limit: Int) throws -> [DeviceAssignment]
  {
    try typed.checkAsSearch()
    try noteDueDays()
    var search = AssignmentSearch(typed)
    return try store.read { db in
      var toSkip = search.isEmpty ? 0 : skipping
      var found: [DeviceAssignment] = []
      let rows = try db.assignmentsByUrgency(
        skipping: skipping - toSkip, limit: search.isEmpty ? limit : -1)
      for row in rows where found.count < limit {
        guard let line = try db.assignmentLine(row: row),
          let assignment = try search.finding(in: line)
        else { continue }
        toSkip -= 1
        if toSkip < 0 { found.append(try Self.standing(of: assignment, db)) }
      }
      return found
    }
  }

  private func noteDueDays() throws {
    guard try !store.read({ try $0.assignmentsWithUnknownDueDays() }).isEmpty else { return }
    do {
      try store.write { db in
        for line in try db.assignmentsWithUnknownDueDays().compactMap(db.assignmentLine(_:)) {
          try db.noteDueDay(of: Assignment(json: JSONValue(parsing: line)))
        }
      }
    } catch let error as SatchelError where error.code == .diskFull {
      // The list is still of use in another order.
    }
  }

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
    try db.assignmentLines().map { try standing(of: Assignment(json: JSONValue(parsing: $0)), db) }
  }

  private static func standing(of assignment: Assignment, _ db: DeviceReadTransaction) throws
    -> DeviceAssignment
  {
    try DeviceAssignment(
      assignment: assignment, report: db.summaries(ofAssignment: assignment.id).last,
      isDone: db.isDone(assignment: assignment.id))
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
