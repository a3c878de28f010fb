import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Does again, within one transaction, what a stretch of a lost ledger tells of (H11). Doing it twice
/// changes nothing.
final class RefillRecorder {
  private(set) var tally = RefillTally(files: 1)
  private(set) var warnings: [Warning] = []

  private let records: LostRecords
  private let db: DepotWriteTransaction
  private let ledger: Ledger
  private let identity: DepotIdentity
  private let photos: any PhotoStorage
  private let keys: DepotKeys
  private let since: SinceRestore
  /// For one account's operations in a row.
  private var judging: (recorder: VerdictRecorder, verifier: OperationVerifier)?

  init(
    _ records: LostRecords, partingAt parting: Int, _ db: DepotWriteTransaction,
    _ identity: DepotIdentity,
    _ photos: any PhotoStorage, _ environment: Environment
  ) throws {
    self.records = records
    self.db = db
    self.identity = identity
    self.photos = photos
    ledger = try Ledger(db, environment)
    keys = try identity.publicKeys(db)
    since = try SinceRestore(partingAt: parting, db)
  }

  func record(_ lines: [LedgerLine], of header: RefillHeader) throws {
    let first = ledger.length
    let setup = try LostSetup(records: records, since: since, keys: keys, db, ledger)
    for line in lines {
      if case .ruling(let ruling) = line.entry {
        try redo(ruling)
        continue
      }
      try finishJudging()
      switch line.entry {
      case .review(let report, _, _, let hash):
        try records[hash].map { try redo(review: $0.line, of: report) }
      case .upload(let report, _, let hash):
        try records[hash].map { try redo(upload: $0, to: report) }
      case .erasure(let report, let hash):
        try records[hash].map(redo(notice:)) ?? redo(erasureOf: report, in: header)
      case nil where line.kind == "photo": try redo(photo: JSONValue(parsing: line.bytes))
      default:
        warnings += try setup.redo(line)
        try eraseIfOfErasedEntity(line)
      }
    }
    try finishJudging()
    let last = try ledger.append(.refill(header.end))
    try db.record(refill: header, parting: since.parting, entries: first...last)
  }

  private var erasures: ErasureRecorder { ErasureRecorder(db: db, ledger: ledger, depot: identity) }

  private func redo(_ ruling: LedgerEntry.Ruling) throws {
    guard ruling.verdict.code != .operationIDReused, let signed = records[ruling.operationHash],
      let author = try? ReportOperation(line: signed.line).author
    else { return }
    let (recorder, verifier) = try judge(for: author.account)
    if let hash = ruling.decisionHash {
      try records[hash].map { try redo(decision: $0.line, on: ruling, by: recorder) }
    } else if try recorder.record(verifier.verify(signed), asBefore: ruling.verdict) {
      tally.operations += 1
    }
    if ruling.verdict.revision != nil, try db.owner(of: ruling.reportID) != nil {
      try db.save(lostHead: ruling.operationHash, of: ruling.reportID)
    }
  }

  /// Accepting holds only over the head that the person saw.
  private func redo(
    decision line: Bytes, on ruling: LedgerEntry.Ruling, by recorder: VerdictRecorder
  ) throws {
    guard let kept = try db.operation(ruling.operationID), kept.hash == ruling.operationHash,
      kept.waitsForDecision,
      try ruling.verdict.revision == nil || hasHeadAsBefore(ruling.reportID)
    else { return }
    do {
      _ = try recorder.decide(kept, Decision(json: JSONValue(parsing: line)), line: line)
      tally.decisions += 1
    } catch let error as SatchelError where error.remedy == .dismissAndAmend {
      // Its form did not come back, so it goes on waiting.
    }
  }

  private func redo(review line: Bytes, of id: ReportID) throws {
    guard let own = try db.report(id), try hasHeadAsBefore(id),
      // A phone may have brought the same submission first, and the mark is for its answers.
      let report = try own.duplicateOf.map(db.report) ?? own, let revision = report.revision,
      try report.id == id || payload(ofHeadOf: report.id) == payload(ofHeadOf: id)
    else { return }
    let lost = try Review(json: JSONValue(parsing: line))
    if let last = try db.reviews(of: report.id).last {
      let isSame = report.review == lost.state && (try? last.review())?.reason == lost.reason
      guard !isSame, !since.isOfficeChange(last.entry) else { return }
    }
    let review = Review(
      state: lost.state, revision: revision, by: lost.by, reason: lost.reason, time: lost.time)
    let isAsWritten = report.id == id && revision == lost.revision
    try ledger.record(review, line: isAsWritten ? line : nil, of: report, in: db)
    tally.decisions += 1
  }

  private func redo(upload signed: SignedLine, to report: ReportID) throws {
    let upload = try UploadRecord(json: JSONValue(parsing: signed.line))
    let hash = upload.photo.sha256
    guard keys.haveSigned(signed, as: .upload), upload.reportID == report,
      try db.owner(of: report) == upload.account, try db.holds(hash, for: upload.account),
      try !db.uploads(to: report).contains(where: { (try? $0.record())?.photo.sha256 == hash })
    else { return }
    let entry = try ledger.appendToReport(
      .upload(report, photo: hash, uploadHash: Digest(of: signed.line)))
    try db.insert(upload, signed: signed, entry: entry)
  }

  private func redo(notice: SignedLine) throws {
    warnings += try erasures.takeBack([notice], telling: ArchiveReceipts.words(onErased:))
  }

  /// Its notice never reached the head office, which has erased the report on the ledger's word alone.
  private func redo(erasureOf report: ReportID, in header: RefillHeader) throws {
    guard header.checkpoint.signature.names(keys.signingKey), try db.owner(of: report) != nil,
      try db.erasure(of: report) == nil
    else { return }
    _ = try erasures.erase(report, erasedBefore)
    warnings.append(
      Warning(.reportErased, ArchiveReceipts.words(onErased: report), remedy: .backUp))
  }

  /// A row of a list can have been erased since the restore, without the visits that were lost (E7).
  private func eraseIfOfErasedEntity(_ line: LedgerLine) throws {
    guard line.kind == "assignment", let signed = line.records.first.flatMap({ records[$0.hash] }),
      case let assignment = try Assignment(json: JSONValue(parsing: signed.line)),
      try EntityReader(db).namesErasedRow(assignment)
    else { return }
    try erasures.erase(row: assignment.id, erasedBefore)
  }

  // Not translated: it goes into the record.
  private var erasedBefore: ErasureRecorder.Order {
    (identity.name, "It follows an earlier erasure.")
  }

  private func redo(photo entry: JSONValue) throws {
    let hash: Digest = try entry.get("sha256")
    guard entry["held"] == true, records.photos.contains(hash),
      let account = try AccountBook(db)[entry.get("account")]?.name,
      try !db.holds(hash, for: account), try !db.isErased(photo: hash, for: account)
    else { return }
    try Holdings(db: db, ledger: ledger).hold(hash, for: account)
    tally.photos += 1
  }

  /// Whether the report's head is the one that it had at this point of the lost ledger.
  private func hasHeadAsBefore(_ report: ReportID) throws -> Bool {
    let revisions = try revisions(of: report)
    let fromBackup = revisions.last { ($0.entries.last ?? 0) < since.parting }
    return try revisions.last?.hash == db.lostHead(of: report) ?? fromBackup?.hash
  }

  private func payload(ofHeadOf report: ReportID) throws -> JSONValue? {
    try revisions(of: report).last?.operation().payload
  }

  private func revisions(of report: ReportID) throws -> [KeptOperation] {
    try db.operations(of: report).filter { $0.verdict.revision != nil }.sorted(on: {
      $0.verdict.revision ?? 0
    })
  }

  private func judge(for typed: String) throws -> (VerdictRecorder, OperationVerifier) {
    if let judging, judging.recorder.account.isSameAccount(as: typed) { return judging }
    try finishJudging()
    let account = try AccountEditor(db, ledger).ensure(Invitee(account: typed)).name
    let recorder = try VerdictRecorder(
      db, ledger, depot: identity, photoSizes: PhotoSizes(db: db, photos: photos, account: account))
    let verifier = OperationVerifier(
      account: account, signers: try db.signers(depot: keys, of: account), catalog: recorder.catalog
    )
    judging = (recorder, verifier)
    return (recorder, verifier)
  }

  private func finishJudging() throws {
    guard let recorder = judging.take()?.recorder else { return }
    try recorder.finish()
    for hash in Set(recorder.dropped.values.joined()).sorted() {
      try erasures.letGo(of: hash, for: recorder.account)
    }
  }
}
