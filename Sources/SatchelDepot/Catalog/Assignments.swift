import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// The plan: which account is to report on what.
package struct Assignments {
  let store: DepotStore
  let environment: Environment

  /// The warnings name any that are damaged.
  package func all() throws -> (list: [DepotAssignment], warnings: [Warning]) {
    var warnings: [Warning] = []
    let list = try store.read { try $0.assignments(warnings: &warnings) }
    return (list, warnings)
  }

  /// Applies the rows whole or not at all, matching them by ID (A4).
  package func save(_ rows: Rows<Assignment>, isDryRun: Bool = false) throws
    -> AssignmentChanges
  {
    try store.dryRun(if: isDryRun) { store in
      try store.write { db in
        let ledger = try Ledger(db, environment)
        let catalog = try db.catalog()
        try check(rows, against: catalog)
        let editor = try AccountEditor(db, ledger)
        var changes = AssignmentChanges()
        for (row, value) in rows.items {
          var assignment = value
          let account = try editor.ensure(Invitee(account: assignment.account))
          assignment.account = account.name
          assignment.formID = try catalog.id(matching: assignment.formID)
          guard try note(assignment, in: &changes, db) else { continue }
          if account.isRevoked {
            changes.warnings.append(
              Warning(.accessRevoked, "Row \(row) is for \(account.name), who is revoked."))
          }
          if catalog.newest(assignment.formID) == nil {
            changes.warnings.append(
              Warning(
                .schemaUnsupported,
                "Row \(row) is for the form \(assignment.formID), which is retired."))
          }
          try save(assignment, isCancelled: false, db, ledger)
        }
        changes.newAccounts = editor.added
        return changes
      }
    }
  }

  /// Gives an assignment to an account, or with nil cancels it.
  package func assign(_ id: String, to typedAccount: String?) throws -> DepotAssignment {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      guard let old = try db.assignment(id) else {
        throw SatchelError(
          .notFound, "There is no assignment \(id).",
          remedy: .seeList(.assignments))
      }
      var assignment = old.assignment
      if let typedAccount {
        let account = try AccountBook(db).existing(typedAccount)
        guard !account.isRevoked else {
          throw SatchelError(
            .accessRevoked, "The account \(account.name) is revoked.",
            hint: "Give the assignment to someone else.")
        }
        assignment.account = account.name
      }
      try save(assignment, isCancelled: typedAccount == nil, db, ledger)
      return DepotAssignment(
        assignment: assignment, isCancelled: typedAccount == nil, reportCount: old.reportCount)
    }
  }

  /// Returns whether it differs from what the depot has.
  private func note(
    _ assignment: Assignment, in changes: inout AssignmentChanges, _ db: DepotReadTransaction
  ) throws -> Bool {
    let id = assignment.id
    guard let old = try ifUndamaged({ try db.assignment(id) }) else {
      // Saving it mends one that is damaged.
      if try db.assignmentHash(id) == nil {
        changes.added.append(id)
      } else {
        changes.changed.append(id)
      }
      return true
    }
    if old.isCancelled {
      changes.reopened.append(id)
    } else if old.assignment.account != assignment.account {
      changes.reassigned.append((id, old.assignment.account, assignment.account))
    } else if old.assignment != assignment {
      changes.changed.append(id)
    } else {
      changes.unchanged += 1
      return false
    }
    if old.assignment.account != assignment.account {
      let moved = DepotAssignment(
        assignment: assignment, isCancelled: false, reportCount: old.reportCount)
      changes.warnings += moved.warningsOnMoving
    }
    return true
  }

  private func check(_ rows: Rows<Assignment>, against catalog: FormCatalog) throws {
    var rows = rows
    var firstRows: [String: Int] = [:]
    for (row, assignment) in rows.items {
      func check(_ column: String, _ body: () throws -> Void) {
        do { try body() } catch {
          rows.fault(row: row, column: column, SatchelError(error).message)
        }
      }
      check("id") {
        _ = try Name.checked(assignment.id, of: "An assignment")
        try Limit.assignmentBytes.check(assignment.json.line.count)
        if let first = firstRows[assignment.id] {
          throw SatchelError.invalid("\(assignment.id) is also in row \(first).")
        }
        firstRows[assignment.id] = row
      }
      for (column, value) in assignment.details.members where value.string == nil {
        rows.fault(row: row, column: column, "It must be text.")
      }
      check("account") { _ = try Name.checked(assignment.account, of: "An account") }
      check("form") {
        guard !assignment.formID.isEmpty else { throw SatchelError.invalid("It is empty.") }
        _ = try catalog.id(matching: assignment.formID)
      }
    }
    try rows.refuseIfFaulty()
  }

  private func save(
    _ assignment: Assignment, isCancelled: Bool, _ db: DepotWriteTransaction, _ ledger: Ledger
  ) throws {
    let line = assignment.json.line
    let position = try ledger.append(
      .assignment(hash: Digest(of: line), isCancelled: isCancelled))
    try db.save(assignment, line: line, isCancelled: isCancelled, changed: position)
  }
}
