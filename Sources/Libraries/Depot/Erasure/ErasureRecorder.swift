import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Carries erasures out on the records, within one transaction. `Scrubber` then clears the files.
struct ErasureRecorder {
  /// Who has asked for an erasure, and why.
  typealias Order = (by: String, reason: String)

  let db: DepotWriteTransaction
  let ledger: Ledger
  let depot: DepotIdentity

  /// Erases a report with all others of the same visit, and returns them all, itself first (E1).
  func erase(_ id: ReportID, _ order: Order) throws -> [ReportID] {
    let original = try db.original(ofDuplicate: id) ?? id
    let copies = try ([original] + db.duplicates(of: original).map(\.id)).filter { $0 != id }
    let instances = try ([id] + copies).flatMap { try eraseOne($0, order) }
    return try [id] + copies + eraseReports(linkedTo: instances, order)
  }

  /// Erases every version of a row of the plan, with a notice for each account that ever had it (E6).
  func erase(row id: String, _ order: Order) throws {
    try tell(holders(ofRow: id), ofErasedRow: id, order)
  }

  /// The accounts that have had a row. Empty once it is erased.
  private func holders(ofRow id: String) throws -> Set<String> {
    try db.isErased(row: id) ? [] : Set(db.versions(ofRow: id).compactMap(\.account))
  }

  private func tell(_ accounts: Set<String>, ofErasedRow id: String, _ order: Order) throws {
    for account in accounts.sorted() {
      try signAndCarryOut(
        ErasureNotice(
          depotID: depot.id, reportID: reportThatNeverWas(),
          account: account, by: order.by, reason: order.reason, time: ledger.time, assignmentID: id)
      )
    }
  }

  func reportThatNeverWas() -> ReportID { ReportID(derivedFrom: Digest(of: Bytes(ledger.salt()))) }

  /// A restored depot may have given a row to others before it hears of its erasure again.
  private func tellingOtherHolders(of notice: ErasureNotice, _ carryOut: () throws -> Void) throws {
    if let id = notice.entityID {
      return try withoutActuallyEscaping(carryOut) {
        try erase(entity: id, (notice.by, notice.reason), told: (notice.account, $0))
      }
    }
    guard let row = notice.assignmentID else { return try carryOut() }
    let others = try holders(ofRow: db.assignmentIDs()[row] ?? row).subtracting([notice.account])
    try carryOut()
    try tell(others, ofErasedRow: row, (notice.by, notice.reason))
  }

  /// Takes notices that have been brought back, and tells of those that the depot had forgotten (E5).
  /// One that a former key signed waits for a person (K5).
  func takeBack(_ lines: [SignedLine], telling words: (ReportID) -> String) throws -> [Warning] {
    guard !lines.isEmpty else { return [] }
    let keys = try depot.publicKeys(db)
    var taken: [ErasureNotice] = []
    var warnings: [Warning] = []
    for signed in lines {
      guard let id: ReportID = try? JSONValue(parsing: signed.line).get("reportId"),
        try db.erasure(of: id) == nil, let notice = ErasureNotice(signed, from: keys)
      else { continue }
      guard signed.signature.names(keys.signingKey) else {
        if try db.doubt(erasureOf: id, line: signed.line) {
          warnings.append(DoubtedErasures.warning(on: id))
        }
        continue
      }
      let problem =
        notice.assignmentID.map { tr("The plan's row \($0) is erased here again.") }
        ?? notice.entityID.map { _ in tr("A row of a list is erased here again.") }
      warnings.append(Warning(.reportErased, problem ?? words(id), remedy: .backUp))
      try tellingOtherHolders(of: notice) { try carryOut(notice, signed) }
      taken.append(notice)
    }
    try eraseReports(linkedTo: taken)
    return warnings
  }

  /// Erases what a doubted notice names, by the word of a person who has looked at it.
  func uphold(_ doubted: ErasureNotice, _ order: Order) throws {
    let id = doubted.reportID
    let notice = ErasureNotice(
      depotID: depot.id, reportID: id, account: try db.owner(of: id) ?? doubted.account,
      by: order.by,
      reason: order.reason, time: ledger.time, photos: Set(doubted.photos),
      instances: Set(doubted.instances), submissions: doubted.submissions,
      assignmentID: doubted.assignmentID, entityID: doubted.entityID,
      entityKeys: Set(doubted.entityKeys))
    try tellingOtherHolders(of: notice) { try signAndCarryOut(notice) }
    try eraseReports(linkedTo: [notice])
  }

  /// Nil unless an operation would bring an erased visit back (E2). Otherwise the other reports that
  /// it has shown to be of that visit, and that are now erased.
  ///
  /// One that a phone has given to another device gets a notice of its own, so that this device erases it too.
  func refuse(_ operation: ReportOperation) throws -> [ReportID]? {
    let id = operation.reportID
    let own = try db.erasure(of: id)
    guard let submitted = operation.submitted else { return own == nil ? nil : [] }
    let submission = submitted.submission
    guard
      try own != nil
        || (db.isOfErasedVisit(submission, answers: submitted.answers)
          && mayErase(id, for: submission)),
      let first = try (own ?? submission.instanceHashes.compactMap(db.erasure(ofInstance:)).first)?
        .notice()
    else { return nil }
    let order = (by: first.by, reason: first.reason)
    let remains = try db.remains(of: [submitted], isForNotice: own == nil, salt: ledger.salt)
    var linked = submission.instanceIDs
    if own == nil, try db.owner(of: id) == nil {
      try signAndCarryOut(
        ErasureNotice(
          depotID: depot.id, reportID: id, account: operation.author.account, by: order.by,
          reason: order.reason, time: ledger.time, photos: Set(operation.photos.map(\.sha256)),
          instances: Set(submission.instanceHashes), submissions: remains))
    } else {
      try db.markErased(instances: submission.instanceHashes, remains, of: id)
      if own == nil { linked += try eraseOne(id, order) }
    }
    return try eraseReports(linkedTo: linked, order)
  }

  /// Lets go of a photo, unless another of the account's reports has it. Returns whether it did.
  @discardableResult
  func letGo(of hash: Digest, for account: String) throws -> Bool {
    guard try !db.isNamed(photo: hash, by: account) else { return false }
    try db.markErased(photo: hash, for: account, changed: ledger.length)
    return true
  }

  /// No device may erase a report that the depot holds by naming an erased instance in it, unless
  /// that report was waiting for just this submission.
  private func mayErase(_ id: ReportID, for submission: PhoneSubmission) throws -> Bool {
    guard try db.owner(of: id) != nil else { return true }
    return try !db.holds(instance: submission.instanceID)
      && db.submissions(of: id).contains { $0.submission.deprecatedID == submission.instanceID }
  }

  private func eraseReports(linkedTo notices: [ErasureNotice]) throws {
    for id in try db.instances(among: Set(notices.flatMap(\.instances))) {
      let hash = Digest(ofInstance: id)
      guard let notice = notices.first(where: { $0.instances.contains(hash) }) else { continue }
      _ = try eraseReports(linkedTo: [id], (notice.by, notice.reason))
    }
  }

  /// A phone can give one submission, and its edits, to several devices and in any order.
  private func eraseReports(linkedTo instances: [String], _ order: Order) throws -> [ReportID] {
    var waiting = instances
    var erased: [ReportID] = []
    while let instance = waiting.popLast() {
      for report in try db.reports(withInstance: instance)
      where try db.submissions(of: report).contains(where: db.isOfErasedVisit) {
        waiting += try eraseOne(report, order)
        erased.append(report)
      }
    }
    return erased
  }

  /// Returns the IDs by which phones knew it, with those that it edits.
  private func eraseOne(_ id: ReportID, _ order: Order) throws -> [String] {
    guard let account = try db.owner(of: id) else { throw SatchelError.noSuchReport(id) }
    let submissions = try db.submissions(of: id)
    let instances = Set(submissions.flatMap(\.submission.instanceIDs)).sorted()
    let changes = try db.operations(of: id).flatMap { (try? $0.operation().entities) ?? [] }
    for entity in try entities(madeBy: id, among: changes) { try erase(entity: entity, order) }
    try signAndCarryOut(
      ErasureNotice(
        depotID: depot.id, reportID: id, account: account, by: order.by, reason: order.reason,
        time: ledger.time, photos: Set(db.namedPhotos(of: id).map(\.hash)),
        instances: Set(instances.map(Digest.init(ofInstance:))),
        submissions: db.remains(of: submissions, isForNotice: true, salt: ledger.salt),
        entityKeys: Set(changes.map(\.link.key))))
    return instances
  }

  func signAndCarryOut(_ notice: ErasureNotice) throws {
    let line = ledger.salted(notice.json)
    try carryOut(
      notice, SignedLine(line: line, signature: depot.keys.signing.sign(line, as: .erasure)))
  }

  /// It leaves a cancelled row with only its ID, its account and its form.
  private func blank(row typed: String) throws {
    let id = try db.assignmentIDs()[typed] ?? typed
    guard try db.markErased(row: id), let (account, form, _) = try db.forms(ofAssignment: id)
    else { return }
    let versions = try db.versions(ofRow: id).map(\.hash)
    let entry = try ledger.append(.rowErasure(versions: versions))
    let blank = Assignment(id: id, account: account, formID: form)
    try db.save(blank, line: ledger.salted(blank.json), isCancelled: true, changed: entry)
    try db.delete(versions: versions)
  }

  private func carryOut(_ notice: ErasureNotice, _ signed: SignedLine) throws {
    let id = notice.reportID
    let report = try db.report(id)
    let account = try report?.account ?? AccountBook(db)[notice.account]?.name ?? notice.account
    let operations = try db.operations(of: id)
    let photos = try db.namedPhotos(of: id) + notice.photos.map { (account, $0) }

    let entry = try ledger.appendToReport(.erasure(id, noticeHash: Digest(of: signed.line)))
    try db.insertErasure(
      of: id, isForRow: notice.isForRow, account: account, signed: signed,
      arrived: operations.first?.entries.first ?? entry,
      entry: entry)
    // A restored depot may hold more of the report than its notice knew of.
    let held = try db.submissions(of: id)
    try db.markErased(instances: notice.instances, notice.submissions, of: id)
    try db.markErased(
      instances: held.flatMap(\.submission.instanceHashes), db.remains(of: held, salt: ledger.salt),
      of: id)
    try notice.assignmentID.map(blank(row:))
    try notice.entityID.map(blank(entity:))
    try db.unlinkEntities(of: id, keys: notice.entityKeys, entry: entry)
    // A verdict that is still owed may quote the answers. The notice takes its place.
    for kept in operations { try db.deleteVerdictsOwed(on: kept.hash) }
    if let report, report.revision != nil, report.duplicateOf == nil, report.review != .void {
      try db.addReports(-1, toAccount: account)
      if let assignment = report.assignmentID {
        try db.addReports(-1, toAssignment: assignment, changed: entry)
      }
    }
    try db.deleteRecords(of: id)
    for (account, hash) in photos { try letGo(of: hash, for: account) }
  }
}
