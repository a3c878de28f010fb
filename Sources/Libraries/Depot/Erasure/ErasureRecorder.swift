import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Carries erasures out on the records, within one transaction. `Scrubber` then clears the files.
struct ErasureRecorder {
  let db: DepotWriteTransaction
  let ledger: Ledger
  let depot: DepotIdentity

  /// Erases a report with its copies, and returns them all, itself first (E1).
  func erase(_ id: ReportID, by person: String, reason: String) throws -> [ReportID] {
    let family = try family(of: id)
    for member in family { try eraseOne(member, by: person, reason: reason) }
    return family
  }

  /// Takes notices that have been brought back, and tells of those that the depot had forgotten (E5).
  /// One that a former key signed waits for a person (K5).
  func takeBack(_ lines: [SignedLine], telling words: (ReportID) -> String) throws -> [Warning] {
    guard !lines.isEmpty else { return [] }
    let keys = try depot.publicKeys(db)
    return try lines.compactMap { signed in
      guard let id: ReportID = try? JSONValue(parsing: signed.line).get("reportId"),
        try db.erasure(of: id) == nil, let notice = ErasureNotice(signed, from: keys)
      else { return nil }
      guard signed.signature.names(keys.signingKey) else {
        return try db.doubt(erasureOf: id, line: signed.line)
          ? DoubtedErasures.warning(on: id) : nil
      }
      try eraseWithCopies(notice, signed)
      return Warning(.reportErased, words(id), remedy: .backUp)
    }
  }

  /// Erases what a doubted notice names, by the word of a person who has looked at it.
  func uphold(_ doubted: ErasureNotice, by person: String, reason: String) throws {
    let id = doubted.reportID
    guard try db.owner(of: id) == nil else {
      _ = try erase(id, by: person, reason: reason)
      return try db.markErased(instances: doubted.instances, of: id)
    }
    try signAndCarryOut(
      ErasureNotice(
        depotID: depot.id, reportID: id, account: doubted.account, by: person, reason: reason,
        time: ledger.time, photos: Set(doubted.photos), instances: Set(doubted.instances)))
  }

  private func eraseWithCopies(_ notice: ErasureNotice, _ signed: SignedLine) throws {
    let copies = try family(of: notice.reportID).dropFirst()
    try carryOut(notice, signed)
    for copy in copies { try eraseOne(copy, by: notice.by, reason: notice.reason) }
  }

  /// Whether an operation would bring an erased report back (E2). One that a phone has given to
  /// another device gets a notice of its own, so that this device erases it too.
  func bringsBack(_ operation: ReportOperation) throws -> Bool {
    let id = operation.reportID
    let instances = operation.submission?.instanceHashes ?? []
    if try db.erasure(of: id) == nil {
      // No device may erase a report that the depot holds, by naming an erased instance in it.
      guard let first = try instances.compactMap(db.erasure(ofInstance:)).first?.notice(),
        try db.owner(of: id) == nil
      else { return false }
      try signAndCarryOut(
        ErasureNotice(
          depotID: depot.id, reportID: id, account: operation.author.account, by: first.by,
          reason: first.reason,
          time: ledger.time, photos: Set(operation.photos.map(\.sha256)), instances: Set(instances))
      )
    }
    try db.markErased(instances: instances, of: id)
    return true
  }

  /// Lets go of a photo, unless another of the account's reports has it. Returns whether it did.
  @discardableResult
  func letGo(of hash: Digest, for account: String) throws -> Bool {
    guard try !db.isNamed(photo: hash, by: account) else { return false }
    try db.markErased(photo: hash, for: account, changed: ledger.length)
    return true
  }

  /// A phone can give one submission, and its edits, to several devices.
  private func family(of id: ReportID) throws -> [ReportID] {
    var family = [id]
    var next = 0
    while next < family.count {
      let member = family[next]
      next += 1
      let related =
        try [db.original(ofDuplicate: member)].compactMap { $0 }
        + db.duplicates(of: member).map(\.id)
        + db.instances(of: member).sorted().flatMap(db.reports(withInstance:))
      for other in related where !family.contains(other) { family.append(other) }
    }
    return family
  }

  private func eraseOne(_ id: ReportID, by person: String, reason: String) throws {
    guard let account = try db.owner(of: id) else { throw SatchelError.noSuchReport(id) }
    try signAndCarryOut(
      ErasureNotice(
        depotID: depot.id, reportID: id, account: account, by: person, reason: reason,
        time: ledger.time,
        photos: Set(db.namedPhotos(of: id).map(\.hash)),
        instances: Set(db.instances(of: id).map { Digest(of: Bytes($0)) })))
  }

  private func signAndCarryOut(_ notice: ErasureNotice) throws {
    let line = ledger.salted(notice.json)
    try carryOut(
      notice, SignedLine(line: line, signature: depot.keys.signing.sign(line, as: .erasure)))
  }

  private func carryOut(_ notice: ErasureNotice, _ signed: SignedLine) throws {
    let id = notice.reportID
    let report = try db.report(id)
    let account = try report?.account ?? AccountBook(db)[notice.account]?.name ?? notice.account
    let operations = try db.operations(of: id)
    let photos = try db.namedPhotos(of: id) + notice.photos.map { (account, $0) }

    let entry = try ledger.appendToReport(.erasure(id, noticeHash: Digest(of: signed.line)))
    try db.insertErasure(
      of: id, account: account, signed: signed, arrived: operations.first?.entries.first ?? entry,
      entry: entry)
    try db.markErased(instances: notice.instances, of: id)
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
