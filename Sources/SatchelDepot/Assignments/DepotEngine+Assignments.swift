import SatchelCore
import SatchelCrypto
import SatchelStorage

/// What a list of assignments has changed.
public struct AssignmentChanges: Sendable, JSONRepresentable {
  /// The IDs of those that are new.
  public package(set) var added: [String] = []
  package var changed: [String] = []
  package var reassigned: [(id: String, from: String, to: String)] = []
  /// Cancelled before, and in the file again.
  package var reopened: [String] = []
  package var unchanged = 0
  /// The accounts that it made. Show them to a person, since a slip of the finger makes one too.
  public package(set) var newAccounts: [String] = []
  /// Each that is for a revoked account or a retired form, or was moved although it is done.
  public package(set) var warnings: [Warning] = []

  package var json: JSONValue {
    .record([
      "added": added, "changed": changed,
      "reassigned": reassigned.map {
        JSONValue.record(["id": $0.id, "from": $0.from, "to": $0.to])
      },
      "reopened": reopened, "unchanged": unchanged, "newAccounts": newAccounts,
      "warnings": warnings,
    ])
  }
}

extension DepotEngine {
  /// The warnings name any that are damaged.
  package func assignments() throws -> (list: [DepotAssignment], warnings: [Warning]) {
    var warnings: [Warning] = []
    return (try store.assignments(warnings: &warnings), warnings)
  }

  /// Applies the rows whole or not at all, matching them by ID (A4).
  package func importAssignments(_ rows: Rows<Assignment>, isDryRun: Bool = false) throws
    -> AssignmentChanges
  {
    try store.rehearsing(if: isDryRun) {
      try store.change { ledger in
        let catalog = try store.catalog()
        try check(rows, against: catalog)
        var book = try AccountBook(store)
        var changes = AssignmentChanges()
        for (row, value) in rows.items {
          var assignment = value
          let account = try book.ensure(Invitee(account: assignment.account), ledger)
          assignment.account = account.name
          assignment.formID = try catalog.id(matching: assignment.formID)
          guard try note(assignment, in: &changes) else { continue }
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
          try save(assignment, isCancelled: false, ledger)
        }
        changes.newAccounts = book.added
        return changes
      }
    }
  }

  /// Gives an assignment to an account, or with nil cancels it.
  package func assign(_ id: String, to typedAccount: String?) throws -> DepotAssignment {
    try store.change { ledger in
      guard let old = try store.assignment(id) else {
        throw SatchelError(
          .notFound, "There is no assignment \(id).",
          hint: "`satchel depot assignments list --all` lists them.")
      }
      var assignment = old.assignment
      if let typedAccount {
        let account = try AccountBook(store).existing(typedAccount)
        guard !account.isRevoked else {
          throw SatchelError(
            .accessRevoked, "The account \(account.name) is revoked.",
            hint: "Give the assignment to someone else.")
        }
        assignment.account = account.name
      }
      try save(assignment, isCancelled: typedAccount == nil, ledger)
      return DepotAssignment(
        assignment: assignment, isCancelled: typedAccount == nil, reportCount: old.reportCount)
    }
  }

  /// Returns whether it differs from what the depot has.
  private func note(_ assignment: Assignment, in changes: inout AssignmentChanges) throws -> Bool {
    let id = assignment.id
    var damage: [Warning] = []
    guard let stored = try damage.skippingDamage({ try store.assignment(id) }) else {
      changes.changed.append(id)
      return true
    }
    guard let old = stored else {
      changes.added.append(id)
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
        _ = try Self.checkedName(assignment.id, of: "An assignment")
        try Limit.assignmentBytes.check(assignment.json.line.count)
        if let first = firstRows[assignment.id] {
          throw SatchelError.invalid("\(assignment.id) is also in row \(first).")
        }
        firstRows[assignment.id] = row
      }
      for (column, value) in assignment.details.members where value.string == nil {
        rows.fault(row: row, column: column, "It must be text.")
      }
      check("account") { _ = try Self.checkedName(assignment.account, of: "An account") }
      check("form") {
        guard !assignment.formID.isEmpty else { throw SatchelError.invalid("It is empty.") }
        _ = try catalog.id(matching: assignment.formID)
      }
    }
    try rows.refuseIfFaulty()
  }

  private func save(_ assignment: Assignment, isCancelled: Bool, _ ledger: Ledger) throws {
    let line = assignment.json.line
    let position = try ledger.append(
      .assignment, ["hash": Digest(of: line), "cancelled": isCancelled])
    try store.save(assignment, line: line, isCancelled: isCancelled, changed: position)
  }
}
