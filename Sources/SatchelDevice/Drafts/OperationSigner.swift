import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Turns drafts into signed operations within one transaction (D2).
struct OperationSigner {
  private let db: DeviceWriteTransaction
  private let catalog: FormCatalog
  private let identity: DeviceIdentity
  private let person: String?
  private let environment: Environment

  /// - Parameter person: Who signs. By default it is the name in the invite.
  init(
    _ editor: DraftEditor, as identity: DeviceIdentity, by person: String?,
    _ environment: Environment
  ) throws {
    db = editor.db
    catalog = editor.catalog
    self.identity = identity
    self.person = try person.map { try Name.checked($0, of: "Whoever signs") }
    self.environment = environment
  }

  /// Checks the draft against its form first.
  @discardableResult
  func complete(
    _ draft: Draft, of report: StoredReport, resolving: [OperationID] = [], ifFaulty remedy: Remedy
  ) throws -> OperationID {
    try catalog.form(withHash: draft.formHash).validate(
      draft.payload, photos: draft.photos, remedy: remedy)
    return try sign(draft, as: .write, of: report, resolving: resolving)
  }

  @discardableResult
  func sign(
    _ draft: Draft, as kind: ReportOperation.Kind, of report: StoredReport, resolving: [OperationID]
  ) throws -> OperationID {
    let enrolment = identity.enrolment
    let author = ReportOperation.Author(
      depotID: enrolment.depotID, deviceID: identity.id, account: enrolment.account,
      by: person ?? enrolment.invite.name,
      sequence: try db.nextSequence(), time: environment.now(),
      appVersion: environment.appVersion.description)
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: report.id,
      form: try catalog.form(withHash: draft.formHash).reference,
      payload: draft.payload, photos: draft.photos)
    operation.kind = kind
    operation.base = draft.base
    operation.resolves = resolving
    operation.assignmentID = report.assignmentID
    operation.assignmentHash = report.assignmentHash
    let line = try operation.line()
    let signed = SignedLine(
      line: line, signature: identity.keys.pair.signing.sign(line, as: .operation))
    try db.insert(operation, signed: signed, into: report.number, isOwn: true)
    try db.replaceDraft(of: report, with: nil)
    return operation.id
  }
}
