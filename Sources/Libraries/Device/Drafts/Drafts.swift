import SatchelCore
import SatchelPlatform

/// Starts, answers, completes and discards drafts.
package struct Drafts {
  private static let steps = 0...10_000

  let store: DeviceStore
  let identity: DeviceIdentity
  let unusedPhotos: UnusedPhotos
  let setAside: SetAsideFolder
  let environment: Environment

  package func start(_ subject: ReportSubject, on screen: ScreenState? = nil) throws -> ReportID {
    try store.write { db in
      let editor = try DraftEditor(db, as: identity, on: screen, environment)
      let (report, draft) = try ReportStarter(editor, environment).start(subject)
      try db.replaceDraft(of: report, with: draft)
      return report.id
    }
  }

  /// Opens a draft of a completed report, unless it has one (D4).
  @discardableResult
  package func amend(_ id: ReportID, edits: [AnswerEdit] = [], isDryRun: Bool = false) throws
    -> EditResult
  {
    try store.write { db in
      let report = try db.existingReport(id)
      let editor = try DraftEditor(db, as: identity, environment)
      var (draft, warnings) =
        try report.hasDraft ? (db.existingDraft(of: report), []) : editor.draft(amending: report)
      warnings += try editor.apply(edits, to: &draft, of: report)
      if !isDryRun { try db.replaceDraft(of: report, with: draft) }
      return EditResult(
        state: .draft, warnings: warnings, changes: try editor.finder.changes(in: draft, of: report)
      )
    }
  }

  /// How a draft, as it would be signed, differs from the version that it amends.
  package func changes(in id: ReportID) throws -> [AnswerChange] {
    try store.read { db in
      let report = try db.existingReport(id)
      return try RuleFinder(db, as: identity, environment).changes(
        in: db.existingDraft(of: report), of: report)
    }
  }

  package func open(_ id: ReportID, on screen: ScreenState) throws -> OpenDraft {
    try store.read { db in
      let report = try db.existingReport(id)
      let draft = try db.existingDraft(of: report)
      let finder = try RuleFinder(db, as: identity, on: screen, environment)
      let rules = try finder.rules(for: draft, of: report)
      let line = try report.assignmentID.flatMap(db.assignmentLine)
      let title = try line.flatMap { try Assignment(json: JSONValue(parsing: $0)).title }
      let assignment = report.assignmentID.map { id in title.map { "\($0) (\(id))" } ?? id }
      return OpenDraft(
        draft, rules: rules, signed: try finder.origins(of: draft, in: report).first?.content,
        assignment: assignment, uploads: try db.uploads(to: report.number))
    }
  }

  /// Saves answers at once, valid or not, with the step that the person is on (D1).
  @discardableResult
  package func answer(
    _ id: ReportID, edits: [AnswerEdit], step: Int? = nil, on screen: ScreenState? = nil
  ) throws -> [Warning] {
    guard Self.steps.contains(step ?? 0) else {
      throw SatchelError.invalid(tr("A step must be from 0 to \(Self.steps.upperBound.grouped)."))
    }
    return try store.write { db in
      let editor = try DraftEditor(db, as: identity, on: screen, environment)
      var warnings: [Warning] = []
      try db.editDraft(of: id) { draft, report in
        warnings = try editor.apply(edits, to: &draft, of: report)
        draft.step = step ?? draft.step
      }
      return warnings
    }
  }

  /// Checks a draft, and turns it into a signed operation (D2).
  package func complete(_ id: ReportID, by person: String? = nil, on screen: ScreenState? = nil)
    throws -> Completion
  {
    try store.write { db in
      let report = try db.existingReport(id)
      let editor = try DraftEditor(db, as: identity, on: screen, environment)
      let signer = try OperationSigner(editor, as: identity, by: person, environment)
      return try signer.complete(
        db.existingDraft(of: report), of: report, ifFaulty: .correctDraft(id))
    }
  }

  /// Throws a draft away. A report that was completed before keeps all its operations. Nobody can
  /// see what a damaged draft holds, so that is set aside first.
  package func discard(_ id: ReportID) throws {
    try store.write { db in
      let report = try db.existingReport(id)
      do {
        _ = try db.existingDraft(of: report)
      } catch let error as SatchelError where error.code == .storeDamaged {
        try setAside.keepDraft(of: report, db)
      }
      if try db.history(of: report).operations.isEmpty {
        try db.removeReport(report.number)
      } else {
        try db.replaceDraft(of: report, with: nil)
      }
    }
    try unusedPhotos.remove()
  }
}
