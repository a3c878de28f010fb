import SatchelCore
import SatchelPlatform

/// Gives a report the rules of its form, within one transaction.
struct RuleFinder {
  let catalog: FormCatalog
  private let db: DeviceReadTransaction
  private let identity: DeviceIdentity
  private let screen: ScreenState?
  private let environment: Environment

  init(
    _ db: DeviceReadTransaction, as identity: DeviceIdentity, on screen: ScreenState? = nil,
    _ environment: Environment
  ) throws {
    self.db = db
    self.identity = identity
    self.screen = screen
    self.environment = environment
    catalog = try db.catalog()
  }

  /// - Parameter lists: The entity lists to give it, in place of those that the device has now.
  func rules(for draft: Draft, of report: StoredReport, lists: [String: EntityTable]? = nil) throws
    -> ReportRules
  {
    let entry = try catalog.entry(withHash: draft.formHash)
    let logic = db.logic(of: entry)
    var context = environment.context(for: report.id)
    if let filledAt = draft.filledAt {
      context.edit(try origins(of: draft, in: report), on: entry.form, filledAt: filledAt)
    }
    context.account = identity.enrolment.account
    context.deviceID = identity.id
    context.screen = screen
    context.lists = try lists ?? db.entityTables(for: entry)
    if entry.source != nil {
      context.assignment = try report.assignmentID.flatMap(db.assignmentLine).map {
        try Assignment(json: JSONValue(parsing: $0))
      }
    }
    if logic.readsLastReport {
      context.lastAnswers = try db.lastAnswers(on: report.formID, apartFrom: report.number)
    }
    return ReportRules(logic, in: context)
  }

  /// The signed versions that an amendment starts from.
  func origins(of draft: Draft, in report: StoredReport) throws -> [ReportOperation] {
    guard !draft.origins.isEmpty else { return [] }
    let operations = try db.history(of: report).operations
    return try draft.origins.compactMap { hash in operations.first { $0.hash == hash } }.map(
      db.content)
  }

  func changes(in draft: Draft, of report: StoredReport) throws -> [AnswerChange] {
    guard let origin = try origins(of: draft, in: report).first else { return [] }
    return try rules(for: draft, of: report).finish(draft.content).content.changes(
      from: origin.content)
  }

  func rules(of operation: ReportOperation) throws -> ReportRules {
    let entry = try catalog.entry(withHash: operation.formHash)
    var context = FillingContext(of: operation, screen: screen)
    context.lists = try db.entityTables(for: entry)
    return ReportRules(db.logic(of: entry), in: context)
  }
}
