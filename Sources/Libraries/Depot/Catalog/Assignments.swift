import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// The plan: which account is to report on what.
package struct Assignments {
  let store: DepotStore
  let identity: DepotIdentity
  let environment: Environment

  /// The warnings name any that are damaged.
  package func all() throws -> (list: [DepotAssignment], warnings: [Warning]) {
    var warnings: [Warning] = []
    let list = try store.read { try $0.assignments(warnings: &warnings) }
    return (list, warnings)
  }

  /// What people call it: its title, or else its ID.
  package func title(of id: String) throws -> String {
    try store.read { db in try ifUndamaged { try db.assignment(id) }?.assignment.title ?? id }
  }

  /// Applies the rows whole or not at all, matching them by ID (A4).
  ///
  /// - Parameter isConfirmed: Whether it may make an account that is one slip away from another.
  package func save(_ rows: Rows<Assignment>, isDryRun: Bool = false, isConfirmed: Bool = false)
    throws
    -> AssignmentChanges
  {
    try store.dryRun(if: isDryRun) { store in
      try store.write { db in
        let ledger = try Ledger(db, environment)
        let catalog = try db.catalog()
        let ids = try db.assignmentIDs()
        let review = PlanReview(catalog: catalog, ids: ids, db: db, environment: environment)
        let items = try review.checked(rows)
        let editor = try AccountEditor(db, ledger)
        var changes = AssignmentChanges()
        changes.warnings = try editor.book.slips(
          among: items.map(\.value.account), asking: !isConfirmed && !isDryRun)
        let entities = EntityReader(db)
        for (row, value) in items {
          guard try !db.isErased(row: value.id) && !entities.namesErasedRow(value) else {
            changes.warnings.append(
              Warning(
                .reportErased, tr("Row \(row) was passed over, since \(value.id) is erased."),
                remedy: Self.erasedRowAdvice))
            continue
          }
          var assignment = value
          let account = try editor.ensure(Invitee(account: assignment.account))
          assignment.id = ids[value.id] ?? value.id.asNewName
          assignment.account = account.name
          assignment.formID = try catalog.id(matching: assignment.formID)
          let isCancelled = try keepOfficeChanges(to: &assignment, db)
          if isCancelled { changes.stillCancelled.append(assignment.id) }
          guard try note(&assignment, isCancelled: isCancelled, in: &changes, db) else { continue }
          changes.warnings += try review.doubts(about: assignment, inRow: row)
          if account.isRevoked, assignment.account == account.name {
            changes.warnings.append(
              Warning(.accessRevoked, tr("Row \(row) is for \(account.name), who is revoked.")))
          }
          if catalog.newest(assignment.formID) == nil {
            changes.warnings.append(
              Warning(
                .schemaUnsupported,
                tr("Row \(row) is for the form \(assignment.formID), which is retired.")))
          }
          try save(assignment, isCancelled: isCancelled, db, ledger)
        }
        changes.newAccounts = editor.added
        return changes
      }
    }
  }

  /// Gives an assignment to an account, or with nil cancels it.
  package func assign(_ id: String, to typedAccount: String?) throws -> DepotAssignment {
    try assign([id], to: typedAccount)[0]
  }

  /// The same for all of them, or for none.
  package func assign(_ ids: [String], to typedAccount: String?) throws -> [DepotAssignment] {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      let olds = try ids.map(db.existingAssignment)
      let account = try typedAccount.map { try AccountBook(db).existing($0) }
      if let account, account.isRevoked {
        throw SatchelError(
          .accessRevoked, tr("The account \(account.name) is revoked."),
          hint: tr("Give the assignment to someone else."))
      }
      return try olds.map { old in
        var assignment = old.assignment
        guard try !db.isErased(row: assignment.id) else {
          if account == nil { return old }
          throw SatchelError(
            .reportErased, tr("The assignment \(assignment.id) is erased."),
            remedy: Self.erasedRowAdvice)
        }
        assignment.account = account?.name ?? assignment.account
        try save(assignment, isCancelled: account == nil, db, ledger)
        return DepotAssignment(
          assignment: assignment, isCancelled: account == nil, reportCount: old.reportCount)
      }
    }
  }

  /// A row whose account is the one that it had in the last file undoes no move and no cancellation.
  ///
  /// - Returns: Whether it stays cancelled.
  private func keepOfficeChanges(to assignment: inout Assignment, _ db: DepotWriteTransaction)
    throws -> Bool
  {
    let loaded = try db.replaceLoadedAccount(of: assignment.id, with: assignment.account)
    guard assignment.tableColumns != nil,
      let old = try ifUndamaged({ [id = assignment.id] in try db.assignment(id) }),
      [loaded, old.assignment.account].contains(assignment.account)
    else { return false }
    assignment.account = old.assignment.account
    return old.isCancelled
  }

  /// Completes it from what the depot has, and returns whether it then differs from that.
  private func note(
    _ assignment: inout Assignment, isCancelled: Bool, in changes: inout AssignmentChanges,
    _ db: DepotReadTransaction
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
    assignment = assignment.completed(from: old.assignment)
    guard old.isCancelled != isCancelled || old.assignment != assignment else {
      changes.unchanged += 1
      return false
    }
    try locatingErrors(in: id) { try Limit.assignmentBytes.check(assignment.json.line.count) }
    changes.note(assignment, replacing: old, isReopened: old.isCancelled && !isCancelled)
    return true
  }

  private func save(
    _ assignment: Assignment, isCancelled: Bool, _ db: DepotWriteTransaction, _ ledger: Ledger
  ) throws {
    let line = try line(of: assignment, db)
    let position = try ledger.append(
      .assignment(hash: Digest(of: line), isCancelled: isCancelled))
    try db.save(assignment, line: line, isCancelled: isCancelled, changed: position)
  }

  /// The ledger keeps its hash for ever, so it is salted. The salt follows from the depot's secret
  /// and the row, so that loading the plan again after a restore gives the lines that reports name.
  private func line(of assignment: Assignment, _ db: DepotReadTransaction) throws -> Bytes {
    let plain = assignment.json.line
    // A row from an earlier release stays as it is until it changes.
    if try db.assignmentHash(assignment.id) == Digest(of: plain) { return plain }
    let salt = identity.tag(for: plain, purpose: "satchel-plan-salt").description.prefix(32)
    return assignment.json.adding(.record(["salt": String(salt)])).line
  }

  private static var erasedRowAdvice: Remedy {
    .advice(tr("Delete it from your spreadsheet. For a new visit, use a new ID."))
  }
}
