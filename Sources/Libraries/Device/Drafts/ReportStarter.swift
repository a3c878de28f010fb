import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Starts new reports within one transaction (D3).
struct ReportStarter {
  private let db: DeviceWriteTransaction
  private let finder: RuleFinder
  private let environment: Environment

  /// Fails if the depot has barred new reports.
  init(_ editor: DraftEditor, _ environment: Environment) throws {
    if let bar = try editor.db.syncState().barToNewReports(on: environment.appVersion) { throw bar }
    db = editor.db
    finder = editor.finder
    self.environment = environment
  }

  /// The draft is not yet saved.
  func start(_ subject: ReportSubject) throws -> (StoredReport, Draft) {
    switch subject.kind {
    case .form(let id):
      return try start(onForm: id, answering: nil, hash: nil)
    case .assignment(let id):
      let (assignment, line) = try freeAssignment(id)
      return try start(onForm: assignment.formID, answering: assignment, hash: Digest(of: line))
    }
  }

  private func start(onForm typedForm: String, answering assignment: Assignment?, hash: Digest?)
    throws -> (StoredReport, Draft)
  {
    guard let form = finder.catalog.newest(try finder.catalog.id(matching: typedForm)) else {
      throw SatchelError(
        .schemaUnsupported, tr("The depot has retired the form \(typedForm)."),
        hint: tr("Receive the latest receipt, or ask the depot which form to use."))
    }
    let report = try db.insertReport(
      environment.newID(), form: form.id, assignment: assignment?.id, assignmentHash: hash,
      started: environment.now())
    var draft = Draft(formHash: form.hash, payload: .emptyObject)
    draft.payload = try finder.rules(for: draft, of: report).start(from: assignment?.details ?? [:])
    return (report, draft)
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
