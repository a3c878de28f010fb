import SatchelCore
import SatchelPlatform

/// Makes drafts from signed versions, and changes their answers, within one transaction.
struct DraftEditor {
  let db: DeviceWriteTransaction
  let finder: RuleFinder

  init(
    _ db: DeviceWriteTransaction, as identity: DeviceIdentity, on screen: ScreenState? = nil,
    _ environment: Environment
  ) throws {
    self.db = db
    finder = try RuleFinder(db, as: identity, on: screen, environment)
  }

  var catalog: FormCatalog { finder.catalog }

  @discardableResult
  func apply(_ edits: [AnswerEdit], to draft: inout Draft, of report: StoredReport) throws
    -> [Warning]
  {
    let rules = try finder.rules(for: draft, of: report)
    draft.content = try rules.apply(edits, to: draft.content)
    return rules.warnings(onKeysOf: draft.content)
  }

  /// A completed report as a new draft (D4).
  func draft(amending report: StoredReport) throws -> (Draft, [Warning]) {
    let history = try db.history(of: report)
    guard report.situation.canAmend, let source = history.startingPoint ?? history.local else {
      throw SatchelError(
        .wrongState, tr("The report \(report.id.short) needs review before it can be amended."),
        remedy: .compareAndResolve(report.id))
    }
    if let obstacle = try finder.rules(of: db.content(of: source)).logic.obstacle { throw obstacle }
    var (draft, warnings) = try draft(
      from: source, moving: isStranded(source, in: history) ? .toNewest : .nowhere)
    // The depot does not have a line that it could not read or trust, so nothing can build on one.
    let isUnknownToDepot = [
      .operationMalformed, .limitExceeded, .signatureInvalid, .operationIDReused,
    ].contains(source.code)
    draft.base = isUnknownToDepot ? try db.content(of: source).base : history.startingPoint?.asBase
    return (draft, warnings)
  }

  /// Where an edit takes a report that is on an earlier version of its form.
  enum Move { case nowhere, byMigrations, toNewest }

  /// One version of a report as a draft with no base.
  func draft(from stored: StoredOperation, moving move: Move) throws -> (Draft, [Warning]) {
    let operation = try db.content(of: stored)
    let form = try catalog.form(withHash: operation.formHash)
    let moved: MigratedAnswers? =
      switch move {
      case .nowhere: nil
      case .byMigrations: catalog.migrate(operation.payload, from: form)
      case .toNewest: catalog.moveToNewest(operation.payload, from: form)
      }
    let answers = moved ?? MigratedAnswers(form: form, payload: operation.payload)
    let draft = Draft(
      formHash: answers.form.hash, payload: answers.payload,
      photos: answers.form.adopting(operation.photos),
      leftBehind: answers.leftBehind, filledAt: operation.timeOfFilling, origins: [stored.hash])
    var warnings = answers.warnings
    if move == .toNewest, catalog.newest(form.id) == nil {
      let message =
        tr(
          "The depot has retired the form \(form.id) and has no newer version, so it will reject this again. Ask it to publish one, or to enter the report itself."
        )
      warnings.append(Warning(.schemaUnsupported, message))
    }
    return (draft, warnings)
  }

  /// Whether the depot has refused it, and would refuse any edit on its version of the form (V7).
  func isStranded(_ stored: StoredOperation, in history: LocalHistory) throws -> Bool {
    guard stored.status != nil, stored.status != .accepted else { return false }
    let form = try db.content(of: stored).formHash
    guard stored.code == .schemaUnsupported || catalog[form]?.isRetired == true else {
      return false
    }
    return try history.head.map { try db.content(of: $0).formHash } != form
  }
}
