import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Erases a report's answers, files and reasons for good (E1).
package struct Erasures {
  package struct Result: Sendable, JSONRepresentable {
    /// The report, and then its copies from the same phone's submission.
    package var reports: [ReportID]
    var accounts: [ReportID: String] = [:]
    /// Set if it had been erased before.
    package var earlier: ErasureNotice?
    package var operations = 0
    package var filesErased = 0
    /// Files that another report also has.
    package var filesKept: [Digest] = []
    /// The rows of the plan that go with it.
    package var rowsErased: [String] = []
    /// Those that stay, since another report needs them.
    package var rowsKept: [String] = []
    /// The labels of the rows of entity lists that it had made, and that go with it.
    package var entitiesErased: [String] = []
    /// Other visits that only have the same ID on a phone.
    package var namesakes: [ReportID] = []
    package var outOfReach: [OutOfReach] = []
    package var warnings: [Warning] = []

    package var json: JSONValue {
      .record([
        "reportId": reports[0], "reports": reports, "alreadyErased": earlier != nil,
        "operations": operations,
        "filesErased": filesErased, "filesKept": filesKept, "assignmentsErased": rowsErased,
        "assignmentsKept": rowsKept, "entitiesErased": entitiesErased.count, "namesakes": namesakes,
        "outOfReach": outOfReach,
      ])
    }

    /// What goes, as a person is asked about it.
    package var question: String {
      let main = tr(
        "This erases the report \(reports[0].short) for good, with its whole history and \(filesErased, "file")."
      )
      return ([main] + remarks).joined(separator: " ")
    }

    package var outcome: String {
      ([earlier?.sentence ?? tr("The report \(reports[0].short) is erased.")] + remarks).joined(
        separator: " ")
    }

    /// Nil if no other report needs its row.
    package var rowQuestion: String? {
      let rows = rowsKept.joined(separator: ", ")
      return rows.isEmpty
        ? nil : tr("Another report needs the plan's row \(rows). Erase that row all the same?")
    }

    private var remarks: [String] {
      let copies = reports.dropFirst().map { "\($0.short) (\(accounts[$0] ?? ""))" }.joined(
        separator: ", ")
      let rows = rowsErased.joined(separator: ", ")
      let others = namesakes.map(\.short).joined(separator: ", ")
      let all = [
        (
          !copies.isEmpty,
          tr(
            "These reports have the same submission from a phone, or an edit of it, and go with it: \(copies)."
          )
        ),
        (!rows.isEmpty, tr("Every version of the plan's row \(rows) goes with it.")),
        (
          !entitiesErased.isEmpty,
          tr(
            "These rows of lists go with it, and so do the plan's rows that name them: \(entitiesErased.joined(separator: ", ").abridged(to: 500))."
          )
        ),
        (
          !filesKept.isEmpty,
          tr(
            "\(filesKept.count, "file is", plural: "files are") kept for another report that has the same."
          )
        ),
        (
          !others.isEmpty,
          tr(
            "These reports have the same instance with other answers, and stay: \(others). See whether they are of the same person."
          )
        ),
      ]
      return all.filter(\.0).map(\.1)
    }
  }

  let store: DepotStore
  let identity: DepotIdentity
  let scrubber: Scrubber
  let scratch: ScratchFolder
  let locks: StoreLocks
  let environment: Environment

  /// Also of a report that is erased already.
  package func id(matching typed: String) throws -> ReportID {
    try store.read { db in
      do {
        return try db.reportID(matching: typed)
      } catch let error as SatchelError where error.code == .notFound {
        return try db.erasedReportID(matching: typed)
      }
    }
  }

  package func includes(_ id: ReportID) throws -> Bool {
    try store.read { try $0.erasure(of: id) != nil }
  }

  /// What erasing it would do.
  package func preview(_ id: ReportID, withNeededRows: Bool = false) throws -> Result {
    try store.dryRun(if: true) { try record(id, ("", ""), withNeededRows: withNeededRows, in: $0) }
  }

  /// For a report that is erased already, it finishes the work, and says what is still out of reach.
  ///
  /// - Parameter withNeededRows: Whether its row of the plan goes even if another report needs it.
  package func erase(
    _ id: ReportID, by person: String, reason: String?, isConfirmed: Bool,
    withNeededRows: Bool = false
  ) throws -> Result {
    let order = try Self.order(by: person, reason: reason)
    if !isConfirmed, case let preview = try preview(id, withNeededRows: withNeededRows),
      preview.earlier == nil
    {
      throw SatchelError(
        .confirmationNeeded, preview.question, remedy: .confirm,
        faults: preview.outOfReach.map { FieldFault(tr("Out of reach"), $0.message) })
    }
    var (result, warnings) = try scrubbing {
      try record(id, order, withNeededRows: withNeededRows, in: store)
    }
    if result.earlier != nil, withNeededRows {
      let problem = tr("The report was erased before, so no row of the plan has gone with it now.")
      warnings.append(
        Warning(
          .reportErased, problem,
          remedy: .advice(tr("If its row was kept, erase that row by itself."))))
    }
    result.warnings = warnings
    return result
  }

  /// Erases a row of the plan by itself, and returns its ID. Any reports on it stay.
  package func erase(row typed: String, by person: String, reason: String?, isConfirmed: Bool)
    throws
    -> (id: String, warnings: [Warning])
  {
    let order = try Self.order(by: person, reason: reason)
    let (id, question) = try preview(row: typed)
    guard isConfirmed else { throw SatchelError(.confirmationNeeded, question, remedy: .confirm) }
    return try scrubbing {
      try store.write { try recorder($0).erase(row: id, order) }
      return id
    }
  }

  package func preview(row typed: String) throws -> (id: String, question: String) {
    try store.read { db in
      let id = try db.existingAssignment(typed).assignment.id
      let count = try db.reports(onRow: id).count
      return (
        id,
        tr(
          "This erases every version of the plan's row \(id) for good. Reports on it, which stay: \(count.grouped)."
        )
      )
    }
  }

  /// Erases a row of an entity list. The reports that made and changed it stay, and are named.
  package func erase(
    entity name: String, in list: String, by person: String, reason: String?, isConfirmed: Bool
  )
    throws -> (outOfReach: [OutOfReach], warnings: [Warning])
  {
    let order = try Self.order(by: person, reason: reason)
    let (question, change, outOfReach) = try preview(entity: name, in: list)
    guard isConfirmed else {
      throw SatchelError(
        .confirmationNeeded, question, remedy: .confirm,
        faults: outOfReach.map { FieldFault(tr("Out of reach"), $0.message) })
    }
    return try scrubbing {
      try store.write { try recorder($0).erase(entity: change.id, order) }
      return outOfReach
    }
  }

  package func preview(entity name: String, in list: String) throws -> (
    question: String, change: EntityChange, outOfReach: [OutOfReach]
  ) {
    try store.read { db in
      let detail = try db.detail(of: name, in: list)
      let change = EntityChange(
        list: detail.list.name, name: detail.name, creates: false, values: [:])
      let question = tr(
        "This erases the row \(detail.label) of the list \(detail.list.name) for good, with the plan's rows that name it."
      )
      return (
        question, change, try OutOfReach.all(holding: [change], db) + OutOfReach.copiesOfLists
      )
    }
  }

  private static func order(by person: String, reason: String?) throws -> ErasureRecorder.Order {
    try (
      Name.checked(person, of: tr("Whoever signs")), Reason.required(reason, for: tr("An erasure"))
    )
  }

  private func recorder(_ db: DepotWriteTransaction) throws -> ErasureRecorder {
    ErasureRecorder(db: db, ledger: try Ledger(db, environment), depot: identity)
  }

  private func scrubbing<Value>(_ body: () throws -> Value) throws -> (Value, [Warning]) {
    // A backup that is under way would copy the report, and keep the database from being rewritten.
    try locks.backingUp {
      try locks.transferring {
        (try body(), .finishingErasure(scratch.removeAll) + scrubber.finish())
      }
    }
  }

  private func record(
    _ id: ReportID, _ order: ErasureRecorder.Order, withNeededRows: Bool, in store: DepotStore
  ) throws -> Result {
    try store.write { db in
      var result = Result(reports: [id], earlier: try db.erasure(of: id)?.notice())
      var changes: [EntityChange] = []
      if result.earlier == nil {
        let operations = try db.operations(of: id)
        changes = operations.flatMap { (try? $0.operation().entities) ?? [] }
        let rows = try Self.rows(of: operations, db)
        let instances = try db.submissions(of: id).map(\.submission.instanceID)
        let recorder = try recorder(db)
        result.operations = operations.count
        result.reports = try recorder.erase(id, order)
        result.namesakes = try Set(instances.flatMap(db.reports(withInstance:))).sorted()
        result.rowsKept =
          withNeededRows
          ? [] : try rows.filter { try !db.reports(onRow: $0).isEmpty && !db.isErased(row: $0) }
        result.rowsErased = rows.filter { !result.rowsKept.contains($0) }
        for row in result.rowsErased { try recorder.erase(row: row, order) }
      }
      var seenRows = Set<EntityID>()
      let made = try changes.reversed().filter {
        try $0.creates && db.entity($0.id)?.isErased == true
      }
      result.entitiesErased = made.filter { seenRows.insert($0.id).inserted }.map {
        $0.values[EntityChange.label]?.string ?? $0.name
      }
      let erasures = try result.reports.compactMap(db.erasure(of:))
      for erasure in erasures { result.accounts[erasure.reportID] = erasure.account }
      let files = Set(try erasures.flatMap { try $0.notice().photos })
      result.filesKept = try files.subtracting(db.erasedPhotos()).sorted()
      result.filesErased = files.count - result.filesKept.count
      var seen = Set<OutOfReach>()
      result.outOfReach = try erasures.flatMap { try OutOfReach.all(after: $0, db) }.filter {
        seen.insert($0).inserted
      }
      result.outOfReach += result.rowsKept.map(OutOfReach.neededRow)
      result.outOfReach += try OutOfReach.all(holding: changes, db)
      if !result.rowsErased.isEmpty { result.outOfReach.append(.planFiles) }
      return result
    }
  }

  /// Those that a report has answered, and that were ever its author's.
  private static func rows(of operations: [KeptOperation], _ db: DepotReadTransaction) throws
    -> [String]
  {
    let named = operations.compactMap { kept in
      (try? kept.operation())?.assignmentID.map { (id: $0, kept: kept) }
    }
    return try Set(named.map(\.id)).sorted().filter { id in
      let accounts = try db.versions(ofRow: id).map(\.account)
      return try !accounts.isEmpty && !db.isErased(row: id)
        && named.contains {
          $0.id == id && ($0.kept.verdict.isAccepted || accounts.contains($0.kept.account))
        }
    }
  }
}
