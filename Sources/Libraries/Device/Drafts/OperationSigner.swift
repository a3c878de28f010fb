import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Turns drafts into signed operations within one transaction (D2).
struct OperationSigner {
  private let db: DeviceWriteTransaction
  private let finder: RuleFinder
  private let identity: DeviceIdentity
  private let person: String?
  private let environment: Environment

  /// - Parameter person: Who signs. By default it is the name in the invite.
  init(
    _ editor: DraftEditor, as identity: DeviceIdentity, by person: String?,
    _ environment: Environment
  ) throws {
    db = editor.db
    finder = editor.finder
    self.identity = identity
    self.person = try person.map { try Name.checked($0, of: tr("Whoever signs")) }
    self.environment = environment
  }

  /// Checks the draft against its form first, and leaves out what does not apply.
  func complete(
    _ draft: Draft, of report: StoredReport, resolving: [OperationID] = [], ifFaulty remedy: Remedy
  ) throws -> Completion {
    let approved = try ApprovedContent(
      draft.content, by: finder.rules(for: draft, of: report), ifFaulty: remedy)
    return try complete(draft, as: approved, of: report, resolving: resolving)
  }

  func complete(
    _ draft: Draft, as approved: ApprovedContent, of report: StoredReport,
    resolving: [OperationID] = []
  ) throws -> Completion {
    let finished = approved.finished
    let origin = try finder.origins(of: draft, in: report).first
    try Self.refuseToMove(finished.content, from: origin, approved.rules)
    var final = draft
    final.content = finished.content
    final.filledAt = finished.filledAt
    let entities = try linked(finished.entities, in: draft, of: report)
    let id = try sign(final, as: .write, of: report, resolving: resolving, entities: entities)
    let changes = origin.map { finished.content.changes(from: $0.content) }
    return Completion(operationID: id, changes: changes ?? [], warnings: approved.warnings)
  }

  private func linked(_ changes: [EntityChange], in draft: Draft, of report: StoredReport) throws
    -> [EntityChange]
  {
    guard !changes.isEmpty else { return [] }
    try db.refreshEntities()
    let earlier = try finder.origins(of: draft, in: report).flatMap(\.entities)
    return try changes.linked(following: earlier) { change in
      var link = try db.servedVersions(of: change.id).link(forReport: report.number)
      link.key = change.key(from: report.id)
      if change.creates, link.base.isEmpty, try db.mostEntities() >= Limit.listRows.maximum {
        try locatingErrors(in: change.list) {
          try Limit.listRows.check(db.entityCount(in: change.list) + 1)
        }
      }
      return link
    }
  }

  /// The answer would say one assignment, and the report would count for another.
  private static func refuseToMove(
    _ content: ReportContent, from origin: ReportOperation?, _ rules: ReportRules
  ) throws {
    guard let origin, let question = rules.logic.assignmentQuestion,
      case let answer = content.payload.value(at: question),
      answer != origin.payload.value(at: question),
      answer?.string != origin.assignmentID
    else { return }
    throw SatchelError(
      .reportRejected, tr("Only the office can move a report to another assignment."),
      hint: tr("Put that answer back, and ask the office to move the report."),
      faults: [FieldFault(question.joined(separator: "."), tr("is read-only"))])
  }

  @discardableResult
  func sign(
    _ draft: Draft, as kind: ReportOperation.Kind, of report: StoredReport,
    resolving: [OperationID], entities: [EntityChange] = []
  ) throws -> OperationID {
    var operation = try operation(from: draft, of: report)
    operation.kind = kind
    operation.resolves = resolving
    operation.entities = entities
    if let origin = try finder.origins(of: draft, in: report).first {
      operation.inheritAbsentFiles(from: origin)
    }
    try sign(operation, into: report)
    try db.replaceDraft(of: report, with: nil)
    return operation.id
  }

  /// It takes the device's next sequence number, so it must be signed.
  func operation(from draft: Draft, of report: StoredReport) throws -> ReportOperation {
    let enrolment = identity.enrolment
    let author = ReportOperation.Author(
      depotID: enrolment.depotID, deviceID: identity.id, account: enrolment.account,
      by: person ?? enrolment.invite.name,
      sequence: try db.nextSequence(), time: environment.now(),
      appVersion: environment.appVersion.description)
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: report.id,
      form: try finder.catalog.form(withHash: draft.formHash).reference,
      payload: draft.payload, photos: draft.photos, salt: environment.newSalt())
    operation.base = draft.base
    operation.filledAt = draft.filledAt
    operation.assignmentID = report.assignmentID
    operation.assignmentHash = report.assignmentHash
    return operation
  }

  /// Stores it, and returns how a later operation names it.
  @discardableResult
  func sign(_ operation: ReportOperation, into report: StoredReport) throws -> ReportOperation.Base
  {
    let line = try operation.line()
    let signed = SignedLine(
      line: line, signature: identity.keys.pair.signing.sign(line, as: .operation))
    try db.insert(operation, signed: signed, into: report.number, isOwn: true)
    return ReportOperation.Base(id: operation.id, hash: Digest(of: line), revision: nil)
  }
}
