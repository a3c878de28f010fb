import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Works out what a submission adds to what the device has, and copies its new files in. It writes
/// no report, so one that it refuses leaves no answers behind.
struct SubmissionReceiver {
  struct Received {
    /// It is unfinished if there is anything to sign.
    var record: SubmissionRecord
    var newFiles: [Photo] = []
  }

  private static let longestFileName = 255

  private let db: DeviceWriteTransaction
  private let catalog: FormCatalog
  private let state: SyncState
  private let batch: any PhotoBatch
  private let intake: PhotoIntake
  private let environment: Environment

  init(_ editor: DraftEditor, batch: any PhotoBatch, intake: PhotoIntake)
    throws
  {
    db = editor.db
    catalog = editor.catalog
    state = try db.syncState()
    self.batch = batch
    self.intake = intake
    environment = intake.environment
  }

  /// - Parameter staged: Is told of each file that it copies in, since a refusal must leave none behind.
  func receive(
    _ incoming: IncomingSubmission, _ reading: SubmissionReading, staged: (Digest) -> Void
  ) throws -> Received {
    let known = try db.submission(withHash: reading.submission.sha256)
    var received = try known.map { Received(record: $0) } ?? begin(incoming, reading)
    received.newFiles.map(\.sha256).forEach(staged)
    for file in incoming.files {
      let copied = try locatingErrors(in: file.name) {
        try copy(file, unlessAmong: received.record.files)
      }
      guard let (new, isWhole) = copied else { continue }
      staged(new.sha256)
      received.record.add(new, isWhole: isWhole)
      received.newFiles.append(new)
      try Limit.photosInReport.check(received.record.files.count)
    }
    guard !received.newFiles.isEmpty else { return received }
    received.record.received = environment.now()
    if !received.record.isUnfinished {
      // Its report may have been cleared, so the answers come from the XML again.
      let entry = try catalog.entry(withHash: received.record.formHash)
      let answers = try? SubmissionReader.answers(of: incoming, by: db.logic(of: entry))
      received.record.unsigned = unsigned(answers ?? SubmittedAnswers())
    }
    return received
  }

  private func begin(_ incoming: IncomingSubmission, _ reading: SubmissionReading) throws
    -> Received
  {
    if let bar = state.barToNewReports(on: environment.appVersion) { throw bar }
    guard let entry = reading.form else { throw Self.lackOfForm(for: incoming) }
    let (submission, answers, answersHash) = (
      reading.submission, reading.answers, reading.answersHash
    )
    try refuseIfErased(submission, answers: answersHash)
    if let answersHash,
      let same = try db.submissions(ofInstance: submission.instanceID).first(where: {
        $0.answersHash == answersHash
      })
    {
      return Received(record: same)
    }
    let named = answers.username.flatMap { try? Name.checked($0, of: tr("A person")) }
    // Not translated: this is signed.
    var record = SubmissionRecord(
      submission: submission, reportID: try report(of: submission, mayBeDraft: incoming.mayBeDraft),
      formHash: entry.form.hash,
      person: incoming.phone?.name ?? incoming.person ?? named ?? "A phone",
      received: environment.now(),
      assignmentID: answers.assignment?.abridged(to: Name.lengths.upperBound),
      unsigned: unsigned(answers))
    record.answersHash = answersHash
    record.mayBeDraft = incoming.mayBeDraft
    record.assignmentHash = try record.assignmentID.flatMap(db.assignmentLine).map(Digest.init(of:))
    _ = try batch.stage(MemorySource(incoming.xml))
    record.files = [
      Photo(
        sha256: submission.sha256, size: incoming.xml.count, mediaType: Photo.submissionType,
        name: "submission.xml")
    ]
    return Received(record: record, newFiles: record.files)
  }

  private func refuseIfErased(_ submission: PhoneSubmission, answers: Digest?) throws {
    guard try db.isOfErasedVisit(submission, answers: answers) else { return }
    try db.markErased(submission, answers: answers, salt: environment.newSalt)
    throw SatchelError(
      .reportErased, tr("The office has erased this report, so it was not kept."),
      hint: tr("Delete it from the phone."))
  }

  /// A submission, its edits, what it edits and a draft of it are one report, whichever came first.
  /// Other answers under the same ID may be another visit, and must not share its fate.
  private func report(of submission: PhoneSubmission, mayBeDraft: Bool) throws -> ReportID {
    let namesakes = try db.submissions(ofInstance: submission.instanceID)
    if let first = namesakes.first {
      return !mayBeDraft && namesakes.allSatisfy(\.mayBeDraft)
        ? first.reportID : environment.newID()
    }
    let edited = try submission.deprecatedID.flatMap { try db.submissions(ofInstance: $0).first }
    let relative = try edited ?? db.submissions(editing: submission.instanceID).first
    return relative?.reportID ?? environment.newID()
  }

  private static func lackOfForm(for incoming: IncomingSubmission) -> SatchelError {
    let version =
      incoming.formVersion.isEmpty
      ? tr("with no version") : tr("in version \(incoming.formVersion.abridged(to: 60))")
    return SatchelError(
      .schemaUnsupported,
      tr("This device does not have the form \(incoming.formID.abridged(to: 100)) \(version)."),
      hint: tr(
        "It stays on the phone. Have the depot publish that form, bring this device its receipt, and try again."
      ))
  }

  private func unsigned(_ answers: SubmittedAnswers) -> SubmissionRecord.Unsigned {
    var names = JSONObject()
    for (name, field) in answers.files {
      names[field] = name.abridged(to: Self.longestFileName).json
    }
    return SubmissionRecord.Unsigned(
      payload: answers.payload, filledAt: answers.filledAt, namedFiles: names,
      reduced: answers.reduced, entities: answers.entities)
  }

  /// Nil if it has come before.
  private func copy(_ file: IncomingSubmission.File, unlessAmong known: [Photo]) throws -> (
    file: Photo, isWhole: Bool
  )? {
    let name = file.name.abridged(to: Self.longestFileName)
    let content = try file.open()
    let namesakes = known.filter { $0.name == name && $0.size == content.size }.map(\.sha256)
    if !namesakes.isEmpty, namesakes.contains(try Digest(reading: content)) { return nil }
    try Limit.photoBytes.check(content.size)
    let floor = state.settings.storageFloorBytes
    guard try intake.disk.freeBytes() - content.size >= floor else {
      throw SatchelError(
        .storageLow,
        tr(
          "This device's disk is too full for it, since Satchel keeps \(floor.asByteSize) for reports. It stays on the phone."
        ),
        remedy: .removeConfirmedReports)
    }
    let type = try MediaType.of(content)
    let photo = Photo(
      sha256: try batch.stage(content), size: content.size, mediaType: type.name, name: name)
    return (photo, try content.size > 0 && isWhole(content, of: type))
  }

  /// A JPEG that ends as one should is not decoded, since a phone brings hundreds.
  private func isWhole(_ content: any ByteSource, of type: MediaType) throws -> Bool {
    guard let shrinker = intake.shrinker else { return true }
    guard type == .jpeg else { return try shrinker.isWhole(content, of: type) }
    guard content.size <= PhotoAttacher.largestJPEG,
      try content.bytes(at: content.size - 2, count: 2) != [0xff, 0xd9]
    else { return true }
    if case .faulty = try shrinker.shrink(content.allBytes(), maxEdge: nil, quality: 100) {
      return false
    }
    return true
  }

}
