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
    var record = unfinished
    guard let unsigned = record.unsigned else { return record }
    let form = try catalog.form(withHash: record.formHash)
    let edited = try record.submission.deprecatedID.flatMap(db.submission(ofInstance:))
    if record.signed == nil { try noteProblems(of: &record, editing: edited) }
    record.files = files(of: record, named: unsigned.namedFiles, editing: edited, on: form)
    let names = Set(record.files.map(\.name))
    record.submission.missing = unsigned.namedFiles.members.filter {
      !names.contains($1.string ?? "")
    }.map(\.key)

    let report =
      try db.report(record.reportID)
      ?? db.insertReport(
        record.reportID, form: form.id, assignment: record.assignmentID,
        assignmentHash: record.assignmentHash,
        started: environment.now())
    let draft = Draft(
      formHash: form.hash, payload: unsigned.payload, photos: record.files,
      base: record.signed ?? edited?.signed,
      filledAt: unsigned.filledAt)
    var operation = try signer.operation(from: draft, of: report)
    operation.author.by = record.person
    operation.assignmentID = record.assignmentID
    operation.assignmentHash = record.assignmentHash
    operation.submission = record.submission
    record.signed = try signer.sign(operation, into: report)
    record.unsigned = nil
    try db.save(record)
    try db.refresh(report.number)
    return record
  }

  private func noteProblems(of record: inout SubmissionRecord, editing edited: SubmissionRecord?)
    throws
  {
    let submission = record.submission
    if let first = try db.submission(ofInstance: submission.instanceID),
      first.submission.sha256 != submission.sha256
    {
      record.submission.problems.append(
        forTheRecord { tr("The same instance has come with other answers.") })
    }
    // An edit of such an edit is no better known.
    record.isOrphan =
      submission.deprecatedID != nil && (edited?.signed == nil || edited?.isOrphan == true)
    if record.isOrphan {
      record.submission.problems.append(
        forTheRecord {
          tr("It edits a submission that its device did not have, and that may be another report.")
        })
    }
  }

  /// Each under its question. An edit need not send again a file that it still names.
  private func files(
    of record: SubmissionRecord, named: JSONObject, editing edited: SubmissionRecord?, on form: Form
  ) -> [Photo] {
    let fields = Dictionary(named.members.map { ($1.string ?? "", $0) }) { first, _ in first }
    let own = Set(record.files.map(\.name))
    let kept = (edited?.files ?? []).withoutSubmission.filter {
      fields[$0.name] != nil && !own.contains($0.name)
    }
    return (record.files + kept).prefix(Limit.photosInReport.maximum).map { file in
      var file = file
      file.field =
        file.isSubmission ? nil : fields[file.name].flatMap { form.takesPhotos(for: $0) ? $0 : nil }
      return file
    }
  }
}
