import SatchelCore
import SatchelPlatform

/// Signs what has come of a submission, for its phone, within one transaction (P3).
struct SubmissionSigner {
  private let db: DeviceWriteTransaction
  private let catalog: FormCatalog
  private let signer: OperationSigner
  private let environment: Environment

  init(_ editor: DraftEditor, as identity: DeviceIdentity, _ environment: Environment) throws {
    db = editor.db
    catalog = editor.catalog
    signer = try OperationSigner(editor, as: identity, by: nil, environment)
    self.environment = environment
  }

  /// Saves the record, and returns it as it then is. A draft of the same report is left alone.
  func sign(_ unfinished: SubmissionRecord) throws -> SubmissionRecord {
    let record = try sign(unfinished, resolving: [])
    // Edits that came before what they edit are signed again, each on the one before it.
    var waiting = [record]
    var seen: Set = [record.submission.instanceID]
    while let base = waiting.popLast() {
      for edit in try db.submissions(editing: base.submission.instanceID)
      where edit.isOrphan && seen.insert(edit.submission.instanceID).inserted {
        if let joined = try join(edit, to: base) { waiting.append(joined) }
      }
    }
    return record
  }

  private func sign(_ unfinished: SubmissionRecord, resolving: [OperationID]) throws
    -> SubmissionRecord
  {
    var record = unfinished
    guard let unsigned = record.unsigned else { return record }
    let form = try catalog.form(withHash: record.formHash)
    let edited = try record.submission.deprecatedID.flatMap(finalized)
    let base = try record.signed ?? place(&record, editing: edited)
    record.files = files(of: record, named: unsigned, editing: edited, on: form)
    let whole = Set(record.files.filter { !record.damaged.contains($0.sha256) }.map(\.name))
    let lacking = unsigned.namedFiles.members.filter { !whole.contains($1.string ?? "") }
    record.submission.missing = lacking.map(\.key)
    record.lacking = lacking.compactMap(\.value.string)

    let report =
      try db.report(record.reportID)
      ?? db.insertReport(
        record.reportID, form: form.id, assignment: record.assignmentID,
        assignmentHash: record.assignmentHash,
        started: environment.now())
    let draft = Draft(
      formHash: form.hash, payload: unsigned.payload, photos: record.files, base: base,
      filledAt: unsigned.filledAt)
    var operation = try signer.operation(from: draft, of: report)
    operation.author.by = record.person
    operation.assignmentID = record.assignmentID
    operation.assignmentHash = record.assignmentHash
    operation.submission = record.submission
    operation.resolves = resolving
    operation.entities = try linked(unsigned.entities, of: record, editing: edited)
    record.entityLinks = operation.entities.map { change in
      var bare = change
      bare.values = [:]
      return bare
    }
    record.signed = try signer.sign(operation, into: report)
    record.unsigned = nil
    try db.save(record)
    try db.refresh(report.number)
    return record
  }

  /// Each laptop gives a submission's changes the same keys, so a duplicate stands for its original.
  private func linked(
    _ changes: [EntityChange], of record: SubmissionRecord, editing edited: SubmissionRecord?
  ) throws -> [EntityChange] {
    guard !changes.isEmpty else { return [] }
    try db.refreshEntities()
    let source = "\(record.submission.instanceID) \(record.answersHash ?? record.submission.sha256)"
    return try changes.linked(following: (edited?.entityLinks ?? []) + record.entityLinks) {
      change in
      var link = try db.servedVersions(of: change.id).completing(change.link)
      link.key = change.key(from: source)
      return link
    }
  }

  /// Of all that has come under an ID, the one that counts.
  private func finalized(_ instance: String) throws -> SubmissionRecord? {
    let all = try db.submissions(ofInstance: instance)
    return all.first { !$0.mayBeDraft } ?? all.first
  }

  /// Finds what a submission that is signed for the first time builds on, and notes what is doubtful.
  private func place(_ record: inout SubmissionRecord, editing edited: SubmissionRecord?) throws
    -> ReportOperation.Base?
  {
    let submission = record.submission
    let earlier = try db.submissions(ofInstance: submission.instanceID).filter {
      $0.submission.sha256 != submission.sha256 && $0.signed != nil
    }
    // A finalized form takes the place of a draft of itself that was collected by mistake.
    let draft = !record.mayBeDraft && earlier.allSatisfy(\.mayBeDraft) ? earlier.last : nil
    if !earlier.isEmpty, draft == nil {
      record.submission.problems.append(
        forTheRecord { tr("The same instance has come with other answers.") })
    }
    // An edit of such an edit is no better known.
    record.isOrphan =
      submission.deprecatedID != nil && (edited?.signed == nil || edited?.isOrphan == true)
    if record.isOrphan { record.submission.problems.append(Self.orphanProblem) }
    guard let predecessor = draft ?? edited, predecessor.signed != nil else { return nil }
    record.reportID = predecessor.reportID
    return predecessor.signed
  }

  private static var orphanProblem: String {
    forTheRecord {
      tr("It edits a submission that its device did not have, and that may be another report.")
    }
  }

  /// Signs an edit again, now that what it edits has come. Nil if it is too late for that, since a person
  /// at the depot has made it a report of its own.
  private func join(_ edit: SubmissionRecord, to base: SubmissionRecord) throws -> SubmissionRecord?
  {
    guard let report = try db.report(edit.reportID), case let history = try db.history(of: report),
      let stored = history.operations.first(where: { $0.hash == edit.signed?.hash }),
      report.id == base.reportID || history.head == nil
    else { return nil }
    let operation = try db.content(of: stored)
    var names = JSONObject()
    for photo in operation.photos { if let field = photo.field { names[field] = photo.name.json } }
    for (field, name) in zip(edit.submission.missing, edit.lacking) { names[field] = name.json }
    var again = edit
    again.signed = nil
    again.submission.problems.removeAll { $0 == Self.orphanProblem }
    again.unsigned = SubmissionRecord.Unsigned(
      payload: operation.payload, filledAt: operation.filledAt, namedFiles: names,
      entities: operation.entities)
    guard report.id != base.reportID else { return try sign(again, resolving: [stored.id]) }
    // It began a report of its own, which is withdrawn.
    if !history.openProposals.isEmpty {
      let nothing = Draft(formHash: operation.formHash, payload: .emptyObject)
      try signer.sign(nothing, as: .concede, of: report, resolving: history.openProposals.map(\.id))
    }
    return try sign(again, resolving: [])
  }

  /// Each under its question. An edit need not send again a file that it still names.
  private func files(
    of record: SubmissionRecord, named unsigned: SubmissionRecord.Unsigned,
    editing edited: SubmissionRecord?, on form: Form
  ) -> [Photo] {
    let fields = Dictionary(unsigned.namedFiles.members.map { ($1.string ?? "", $0) }) { first, _ in
      first
    }
    let own = Set(record.files.map(\.name))
    let kept = (edited?.files ?? []).withoutSubmission.filter {
      $0.field != nil && fields[$0.name] != nil && !own.contains($0.name)
    }
    return (record.files + kept).prefix(Limit.photosInReport.maximum).map { file in
      var file = file
      // One that is cut off is kept, and does not answer its question.
      let isAnswer = !file.isSubmission && !record.damaged.contains(file.sha256)
      file.field =
        isAnswer ? fields[file.name].flatMap { form.takesPhotos(for: $0) ? $0 : nil } : nil
      if unsigned.reduced.contains(file.name) { file.isReducedByPhone = true }
      return file
    }
  }
}
