import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

extension DeviceEngine {
  package func newReport(_ subject: ReportSubject) throws -> ReportID {
    try store.base.write {
      try refuseNewReportsIfBarred()
      let (report, draft) = try start(subject, store.catalog())
      try save(draft, of: report)
      return report.id
    }
  }

  /// Opens a draft of a completed report, unless it has one (D4).
  @discardableResult
  package func amend(_ id: ReportID, edits: [AnswerEdit] = []) throws -> [Warning] {
    try store.base.write {
      let report = try stored(id)
      let catalog = try store.catalog()
      var (draft, warnings) =
        try store.draft(of: report.number).map { ($0, []) } ?? draft(amending: report, catalog)
      try apply(edits, to: &draft, catalog)
      try save(draft, of: report)
      return warnings
    }
  }

  /// Saves answers at once, valid or not, with the step that the person is on (D1).
  package func answer(_ id: ReportID, edits: [AnswerEdit], step: Int? = nil) throws {
    guard (0...10_000).contains(step ?? 0) else {
      throw SatchelError.invalid("A step must be from 0 to 10,000.")
    }
    try editDraft(of: id) { draft in
      try apply(edits, to: &draft, store.catalog())
      draft.step = step ?? draft.step
    }
  }

  /// Throws a draft away. A report that was completed before keeps all its operations. Nobody can
  /// see what a damaged draft holds, so that is set aside first.
  package func discard(_ id: ReportID) throws {
    try store.base.write {
      let report = try stored(id)
      do { _ = try openDraft(of: report) } catch let error as SatchelError
        where error.code == .storeDamaged
      {
        try setAsideDamagedDraft(of: report)
      }
      if try store.trail(of: report).operations.isEmpty {
        try store.removeReport(report.number)
      } else {
        try save(nil, of: report)
      }
    }
    try removeUnusedPhotos()
  }

  /// Checks a draft, and turns it into a signed operation in one transaction (D2).
  package func complete(_ id: ReportID, by person: String? = nil) throws -> OperationID {
    try store.base.write {
      let report = try stored(id)
      let hint =
        "The draft is kept. Correct the fields named above with `satchel device answer \(id.short)`, and complete it again."
      return try complete(
        openDraft(of: report), of: report, store.catalog(), by: person, hint: hint)
    }
  }

  func refuseNewReportsIfBarred() throws {
    if let error = try barrier(store.standing()) { throw error }
  }

  /// Why no new report can be started (R6, D8).
  func barrier(_ standing: Standing) -> SatchelError? {
    if standing.isRevoked {
      return SatchelError(
        .accessRevoked, "The depot has revoked this device, so it starts no new reports.",
        hint: "Export what it still has, and ask the depot what to do next.")
    }
    guard environment.appVersion < standing.settings.minSupportedAppVersion else { return nil }
    return SatchelError(
      .appVersionUnsupported,
      "The depot asks for Satchel \(standing.settings.minSupportedAppVersion) or newer, and this is \(environment.appVersion), so it starts no new reports.",
      hint: "Update Satchel. Reports already begun can still be completed and exported.")
  }

  func start(_ subject: ReportSubject, _ catalog: FormCatalog) throws -> (StoredReport, Draft) {
    let (typedForm, assignment, hash): (String, Assignment?, Digest?)
    switch subject.kind {
    case .form(let id): (typedForm, assignment, hash) = (id, nil, nil)
    case .assignment(let id):
      let line = try freeAssignmentLine(id)
      let found = try Assignment(json: JSONValue(parsing: line))
      typedForm = found.formID
      assignment = found
      hash = Digest(of: line)
    }
    guard let form = catalog.newest(try catalog.id(matching: typedForm)) else {
      throw SatchelError(
        .schemaUnsupported, "The depot has retired the form \(typedForm).",
        hint: "Receive the latest receipt, or ask the depot which form to use.")
    }
    let report = try store.insertReport(
      environment.newID(), form: form.id, assignment: assignment?.id, assignmentHash: hash,
      started: environment.now())
    return (
      report,
      Draft(
        formHash: form.hash, payload: form.prefilled(from: assignment?.details ?? [:])
      )
    )
  }

  func apply(_ edits: [AnswerEdit], to draft: inout Draft, _ catalog: FormCatalog) throws {
    let form = try catalog.form(withHash: draft.formHash)
    for edit in edits { draft.payload = try edit.apply(to: draft.payload, of: form) }
    try ReportOperation.checkLimits(of: draft.payload)
  }

  func editDraft(of id: ReportID, _ edit: (inout Draft) throws -> Void) throws {
    try store.base.write {
      let report = try stored(id)
      var draft = try openDraft(of: report)
      try edit(&draft)
      try save(draft, of: report)
    }
  }

  func complete(
    _ draft: Draft, of report: StoredReport, resolving: [OperationID] = [], _ catalog: FormCatalog,
    by person: String?, hint: String
  ) throws -> OperationID {
    let form = try catalog.form(withHash: draft.formHash)
    try form.validate(draft.payload, photos: draft.photos, hint: hint)
    return try sign(draft, as: .write, of: report, form: form, resolving: resolving, by: person)
  }

  func sign(
    _ draft: Draft, as kind: ReportOperation.Kind, of report: StoredReport, form: Form,
    resolving: [OperationID], by person: String?
  ) throws -> OperationID {
    guard (1...200).contains(person?.trimmed.unicodeScalars.count ?? 1) else {
      throw SatchelError.invalid("The name of who signs must have 1 to 200 characters.")
    }
    let author = ReportOperation.Author(
      depotID: enrolment.depotID, deviceID: id, account: account,
      by: person ?? enrolment.invite.name,
      sequence: try store.next(.sequence), time: environment.now(),
      appVersion: environment.appVersion.description)
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: report.id, form: form.reference,
      payload: draft.payload, photos: draft.photos)
    operation.kind = kind
    operation.base = draft.base
    operation.resolves = resolving
    operation.assignmentID = report.assignmentID
    operation.assignmentHash = report.assignmentHash
    let line = try operation.line()
    try store.insert(
      operation,
      signed: SignedLine(line: line, signature: keys.pair.signing.sign(line, as: .operation)),
      into: report.number, isOwn: true)
    try save(nil, of: report)
    return operation.id
  }

  /// A version of a report as a draft. It moves to the newest form if its own cannot be used.
  func draft(from stored: StoredOperation, migrating: Bool = false, _ catalog: FormCatalog) throws
    -> (Draft, [Warning])
  {
    let operation = try store.content(of: stored)
    let form = try catalog.form(withHash: operation.formHash)
    var answers =
      migrating
      ? catalog.migrate(operation.payload, from: form)
      : MigratedAnswers(form: form, payload: operation.payload)
    let isStranded =
      stored.code == .schemaUnsupported || catalog[answers.form.hash]?.isRetired == true
    if isStranded, let newest = catalog.newest(form.id), newest !== form {
      answers = catalog.move(operation.payload, from: form, to: newest)
    }
    let draft = Draft(
      formHash: answers.form.hash, payload: answers.payload,
      photos: answers.form.adopting(operation.photos), leftBehind: answers.leftBehind)
    let deadEnd = Warning(
      .schemaUnsupported,
      "The depot has retired the form \(form.id) and has no newer version, so it will reject this again. Ask it to publish one, or to enter the report itself."
    )
    return (draft, answers.warnings + (catalog.newest(form.id) == nil ? [deadEnd] : []))
  }

  private func draft(amending report: StoredReport, _ catalog: FormCatalog) throws -> (
    Draft, [Warning]
  ) {
    let trail = try store.trail(of: report)
    guard report.state != .conflict, let source = trail.startingPoint ?? trail.local else {
      throw SatchelError(
        .wrongState, "The report \(report.id.short) needs review before it can be amended.",
        hint:
          "Compare the versions with `satchel device show \(report.id.short)`, then use `satchel device resolve`."
      )
    }
    var (draft, warnings) = try draft(from: source, catalog)
    // The depot does not have a line that it could not read or trust, so nothing can build on one.
    let isUnknownToDepot = [
      .operationMalformed, .limitExceeded, .signatureInvalid, .operationIDReused,
    ].contains(source.code)
    draft.base = isUnknownToDepot ? try store.content(of: source).base : trail.startingPoint?.asBase
    return (draft, warnings)
  }

  private func freeAssignmentLine(_ id: String) throws -> Bytes {
    guard let line = try store.assignmentLine(id) else {
      throw SatchelError(
        .notFound, "This device has no assignment \(id).",
        hint: "`satchel device assignments` lists them. New ones arrive in receipts.")
    }
    if let other = try store.summaries(ofAssignment: id).first(where: { $0.state != .synced }) {
      throw SatchelError(
        .assignmentTaken,
        "The assignment \(id) already has the report \(other.id.short) (\(other.label)).",
        hint: "Go on with that one: `satchel device show \(other.id.short)`.")
    }
    return line
  }

  private func openDraft(of report: StoredReport) throws -> Draft {
    guard let draft = try store.draft(of: report.number) else {
      throw SatchelError(
        .wrongState,
        "The report \(report.id.short) is completed and has no draft. Nothing was changed.",
        hint: "Open one with `satchel device amend \(report.id.short)`.")
    }
    return draft
  }

  private func save(_ draft: Draft?, of report: StoredReport) throws {
    if draft != nil || report.hasDraft { try store.save(draft, of: report.number) }
    try store.refresh(report.number)
  }
}
