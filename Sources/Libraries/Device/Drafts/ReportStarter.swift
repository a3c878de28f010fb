import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Starts new reports within one transaction (D3).
final class ReportStarter {
  /// A report that has its row, and whose form has not yet been run. Any thread can go on with it.
  struct Start: Sendable {
    let report: StoredReport
    let rules: ReportRules
    fileprivate let details: JSONObject

    func draft() throws -> Draft {
      Draft(formHash: rules.form.hash, payload: try rules.start(from: details))
    }
  }

  private let db: DeviceWriteTransaction
  private let finder: RuleFinder
  private let environment: Environment
  /// By form. Lists can be long, so a batch reads them again only when one of its reports needs that.
  private var lists: [Digest: [String: EntityTable]] = [:]

  /// Fails if the depot has barred new reports.
  init(_ editor: DraftEditor, _ environment: Environment) throws {
    if let bar = try editor.db.syncState().barToNewReports(on: environment.appVersion) { throw bar }
    db = editor.db
    finder = editor.finder
    self.environment = environment
  }

  /// The draft is not yet saved.
  func start(_ subject: ReportSubject) throws -> (StoredReport, Draft) {
    let start = try begin(subject)
    return (start.report, try start.draft())
  }

  /// With what has been signed since it was begun.
  func refreshed(_ start: Start) throws -> Start {
    try self.start(start.report, on: start.rules.form, from: start.details)
  }

  func readListsAgain() throws {
    try db.refreshEntities()
    lists = [:]
  }

  func begin(_ subject: ReportSubject) throws -> Start {
    switch subject.kind {
    case .form(let id):
      return try start(onForm: id, answering: nil, hash: nil)
    case .assignment(let id):
      let (assignment, line) = try freeAssignment(id)
      return try start(onForm: assignment.formID, answering: assignment, hash: Digest(of: line))
    }
  }

  private func start(onForm typedForm: String, answering assignment: Assignment?, hash: Digest?)
    throws -> Start
  {
    guard let form = finder.catalog.newest(try finder.catalog.id(matching: typedForm)) else {
      throw SatchelError(
        .schemaUnsupported, tr("The depot has retired the form \(typedForm)."),
        hint: tr("Receive the latest receipt, or ask the depot which form to use."))
    }
    let report = try db.insertReport(
      environment.newID(), form: form.id, assignment: assignment?.id, assignmentHash: hash,
      started: environment.now())
    return try start(report, on: form, from: assignment?.details ?? [:])
  }

  private func start(_ report: StoredReport, on form: Form, from details: JSONObject) throws
    -> Start
  {
    let draft = Draft(formHash: form.hash, payload: .emptyObject)
    let rules = try finder.rules(for: draft, of: report, lists: lists[form.hash])
    lists[form.hash] = rules.context.lists
    return Start(report: report, rules: rules, details: details)
  }

  private func freeAssignment(_ id: String) throws -> (Assignment, line: Bytes) {
    guard let line = try db.lineOfAssignment(typed: id) else {
      throw SatchelError(
        .notFound, tr("This device has no assignment \(id)."),
        remedy: .findOwnAssignment)
    }
    let assignment = try Assignment(json: JSONValue(parsing: line))
    if let other = try db.summaries(ofAssignment: assignment.id).first(where: {
      $0.state != .synced
    }) {
      throw SatchelError(
        .assignmentTaken,
        tr("The assignment \(id) already has the report \(other.id.short) (\(other.label))."),
        remedy: .continueReport(other.id))
    }
    return (assignment, line)
  }
}
