import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Corrects single answers of many reports, with one signed amendment for each, all or none (C8).
package struct Corrections {
  /// What a correction does to one report.
  package struct Corrected: Sendable {
    package let id: ReportID
    package let name: String?
    package let form: Form
    package let changes: [AnswerChange]
    /// The places of those that the person gave. The form has worked out the others.
    package let typed: [[String]]
    package let warnings: [Warning]
  }

  /// One answer of a report, as a person is about to correct it.
  package struct Answer {
    package let form: Form
    package let revision: Int
    package let place: [String]
    package let question: OutlineItem
    package let value: JSONValue?
  }

  private static let reportsAtOnce = 100

  let store: DepotStore
  let amendments: Amendments

  /// - Parameter name: As the report has it, or as the table does. An entry's position is part of it.
  package func answer(named name: String, of id: ReportID, in language: String?) throws -> Answer {
    try store.read { db in
      let open = try OpenReport(id, migrating: true, db, amendments.environment)
      let (form, logic) = (open.rules.form, open.rules.logic)
      let root = logic.outline(.worded(language: language?.language(among: logic.languages))).root
      let ownName =
        try db.catalog().moves(on: form).all.first { $0.newName == name }?.oldName ?? name
      guard let (question, place) = root.place(named: ownName[...]), question.kind.canBeTyped else {
        throw SatchelError(
          .notFound,
          tr(
            "\(name.abridged(to: 100)) is no answer that can be typed on \(form.name), which this report is on."
          ),
          hint: tr("Open the report, and edit its answers there."))
      }
      return Answer(
        form: form, revision: open.revision, place: place, question: question,
        value: open.content.payload.value(at: place))
    }
  }

  /// Nil if the report stays as it is.
  package func apply(_ correction: Correction, by person: String, reason: String) throws
    -> Corrected?
  {
    let (person, reason) = try Self.checked(person, reason)
    return try store.write { db in
      let prepared = try open(correction, db).finished()
      guard prepared.faults.isEmpty else {
        throw SatchelError(
          .reportRejected, tr("The answer does not fit the form, so nothing was changed."),
          hint: tr("Correct it and try again."),
          faults: prepared.faults.map { FieldFault("", $0.reason) })
      }
      return try sign(prepared, by: person, reason: reason, db)
    }
  }

  /// A report that would stay as it is gets no amendment.
  package func apply(_ given: Rows<Correction>, by person: String, reason: String, isDryRun: Bool)
    throws -> [Corrected]
  {
    let (person, reason) = try Self.checked(person, reason)
    var rows = given
    var corrected: [Corrected] = []
    try store.dryRun(if: isDryRun) { store in
      try store.write { db in
        for start in stride(from: 0, to: given.items.count, by: Self.reportsAtOnce) {
          try amendments.environment.report(
            ProgressEvent(
              tr("Correcting reports"), done: start, of: given.items.count, countsBytes: false))
          let opened = try given.items.dropFirst(start).prefix(Self.reportsAtOnce).compactMap {
            row, correction in
            try rows.notingRefusal(row: row, column: "revision") { try open(correction, db) }
          }
          try workInOrder(on: opened) {
            $0.finished()
          } consume: { prepared in
            for fault in prepared.faults {
              rows.fault(row: fault.row, column: fault.column, fault.reason)
            }
            let first = prepared.correction.cells[0]
            let done = try rows.notingRefusal(row: first.row, column: first.column) {
              try sign(prepared, by: person, reason: reason, db)
            }
            if let done { corrected.append(done) }
          }
        }
        try rows.refuseIfFaulty()
      }
    }
    return corrected
  }

  private static func checked(_ person: String, _ reason: String) throws -> (String, String) {
    try (
      Name.checked(person, of: tr("An amendment")), Reason.required(reason, for: tr("A correction"))
    )
  }

  private func open(_ correction: Correction, _ db: DepotReadTransaction) throws
    -> PreparedCorrection
  {
    var open = try amendments.open(
      correction.report, for: .edits(correction.cells.flatMap(\.edits)), db)
    if try isMisnamed(correction, on: open, db.catalog()) {
      open = try OpenReport(correction.report, migrating: true, db, amendments.environment)
    }
    guard open.revision == correction.revision else {
      throw SatchelError.changedSinceShown(correction.report, head: open.revision)
    }
    // Nobody can be asked about each of a thousand reports.
    if let loss = open.answers.warnings.first { throw SatchelError.invalid(loss.message) }
    return PreparedCorrection(correction: correction, open: open)
  }

  /// Whether a migration would carry one of the new answers to another column than the one that it was typed in.
  private func isMisnamed(_ correction: Correction, on open: OpenReport, _ catalog: FormCatalog)
    -> Bool
  {
    guard catalog.hasMigration(from: open.rules.form),
      let edited = try? open.rules.apply(correction.cells.flatMap(\.edits), to: open.content)
        .payload
    else { return false }
    let shown = catalog.migrate(edited, from: open.rules.form).payload
    return correction.cells.contains { shown.value(at: $0.place) != edited.value(at: $0.place) }
  }

  private func sign(
    _ prepared: PreparedCorrection, by person: String, reason: String, _ db: DepotWriteTransaction
  ) throws -> Corrected? {
    guard let content = prepared.content else { return nil }
    // Another answer to the question `assignment` moves the report (C7).
    let isMove =
      try AssignmentMove(of: prepared.open, to: nil, answers: content.content.payload, db) != nil
    let edits = prepared.correction.cells.flatMap(\.edits)
    let amendment =
      isMove
      ? try amendments.amend(prepared.open, .edits(edits), by: person, reason: reason, db)
      : try amendments.sign(
        content, amending: prepared.open, by: person, reason: reason, warnings: prepared.warnings,
        db)
    let original = prepared.open.original
    return Corrected(
      id: original.reportID, name: original.name ?? original.assignmentID,
      form: prepared.open.rules.form, changes: amendment.changes,
      typed: prepared.correction.cells.map(\.place), warnings: amendment.warnings)
  }
}

extension Corrections.Corrected {
  /// A position is one answer, though each of its numbers is a cell.
  package func isTyped(_ change: AnswerChange) -> Bool {
    typed.contains { $0.starts(with: change.path) }
  }
}

extension Rows {
  /// Makes a refusal a fault of that cell. A failure of the store ends the whole job, since its transaction may be gone.
  fileprivate mutating func notingRefusal<Result>(
    row: Int, column: String, _ body: () throws -> Result?
  ) throws -> Result? {
    let refusals: [ErrorCode] = [
      .inputInvalid, .notFound, .wrongState, .reportConflict, .reportRejected, .schemaUnsupported,
      .assignmentChanged,
    ]
    do { return try body() } catch let error as SatchelError where refusals.contains(error.code) {
      fault(
        row: row, column: column,
        ([error.message] + error.faults.map(\.description)).joined(separator: " "))
      return nil
    }
  }
}
