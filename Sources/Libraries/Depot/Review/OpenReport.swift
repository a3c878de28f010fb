import SatchelCore
import SatchelPlatform

/// A report as a person at the depot begins to edit it: on the version of the form that it was filled
/// in with, unless the depot has rejected it for that.
package struct OpenReport: Sendable {
  package let content: ReportContent
  package internal(set) var rules: ReportRules
  /// Zero if it has none.
  package let revision: Int
  /// The signed version that the edit starts from.
  package let original: ReportOperation
  /// Its answers as they stand on the version of the edit, with those that have no place there.
  package let answers: MigratedAnswers
  let head: (id: OperationID, hash: Digest)?

  /// - Parameter migrating: Whether it goes to the newest version that migrations lead to.
  init(
    _ id: ReportID, migrating: Bool = false, _ db: DepotReadTransaction, _ environment: Environment
  ) throws {
    guard let account = try db.owner(of: id) else { throw SatchelError.noSuchReport(id) }
    if let original = try db.original(ofDuplicate: id) {
      throw SatchelError.onlyADuplicate(id, of: original)
    }
    let history = try db.history(of: id, account: account)
    let catalog = try db.catalog()
    original = try Self.startingPoint(of: id, history, db)
    answers = try Self.answers(
      of: original, isRejected: history.head == nil, migrating: migrating, catalog)
    content = ReportContent(
      payload: answers.payload, photos: answers.form.adopting(original.photos))
    revision = history.nextRevision - 1
    head = history.head.map { ($0.id, $0.hash) }

    let logic = db.logic(of: try catalog.entry(withHash: answers.form.hash))
    if let obstacle = logic.obstacle { throw obstacle }
    var context = environment.context(for: id)
    context.edit([original], on: answers.form, filledAt: original.timeOfFilling)
    context.account = original.author.account
    context.deviceID = original.author.deviceID
    context.lists = try db.entityTables(for: catalog[answers.form.hash]?.source)
    context.assignment = try ifUndamaged { [original] in
      try original.assignmentID.flatMap(db.assignment)
    }?.assignment
    rules = ReportRules(logic, in: context)
  }

  /// The faults that it came with. They hold up no edit, since the office may have no way to learn
  /// the answer. A schema's faults are never among them, since the verdict goes by those.
  package func excusedFaults() throws -> [FieldFault] {
    let finished = try rules.finish(content)
    let binding = rules.form.faults(in: finished.content.payload, photos: finished.content.photos)
    return finished.faults.filter { !binding.contains($0) }
  }

  /// The edit as it would be signed. It fails if that has a fault that the report did not come with.
  ///
  /// - Parameter corrected: The fields whose faults are never excused.
  func finish(_ edited: ReportContent, by rules: ReportRules, corrected: Set<String> = []) throws
    -> (FinishedContent, [Warning])
  {
    var finished = try rules.finish(edited)
    let excused =
      finished.faults.isEmpty ? [] : try excusedFaults().filter { !corrected.contains($0.field) }
    finished.flags += finished.faults.filter(excused.contains)
    finished.faults.removeAll(where: excused.contains)
    let remedy = Remedy.advice(
      tr("Nothing was changed. Correct the fields named above, and amend again."))
    return (finished, try rules.approve(finished, ifFaulty: remedy))
  }

  /// Whether the edits are for its version of the form: they name no other field, and add no fault.
  func takes(_ edits: [AnswerEdit]) -> Bool {
    guard let edited = try? rules.apply(edits, to: content) else { return false }
    return rules.warnings(onKeysOf: edited).count <= rules.warnings(onKeysOf: content).count
      && rules.form.faults(in: edited.payload, photos: edited.photos).isEmpty
  }

  /// The head. A report with only rejected proposals starts from the newest of them.
  private static func startingPoint(
    of id: ReportID, _ history: ReportHistory, _ db: DepotReadTransaction
  )
    throws -> ReportOperation
  {
    let isUndecided = history.entries.contains { $0.verdict.waitsForDecision(isOpen: $0.isOpen) }
    let newestRejected = isUndecided ? nil : history.entries.last { $0.kind == .write }
    guard let entry = history.head ?? newestRejected else {
      throw SatchelError(
        .wrongState, tr("The report \(id.short) has no revision to amend."), remedy: .decideFirst)
    }
    return try db.operation(of: entry).operation()
  }

  private static func answers(
    of original: ReportOperation, isRejected: Bool, migrating: Bool, _ catalog: FormCatalog
  ) throws -> MigratedAnswers {
    let own = catalog[original.formHash]
    guard let form = own?.form ?? catalog.newest(original.formID) else {
      throw SatchelError(
        .schemaUnsupported, tr("The depot has no form \(original.formID)."), remedy: .publishForm)
    }
    if isRejected, own?.isRetired == true,
      let moved = catalog.moveToNewest(original.payload, from: form)
    {
      return moved
    }
    return migrating
      ? catalog.migrate(original.payload, from: form)
      : MigratedAnswers(form: form, payload: original.payload)
  }
}
