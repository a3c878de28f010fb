import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Brings a receipt's news into the store.
struct ReceiptApplier {
  let store: DeviceStore
  let environment: Environment

  /// Applies a receipt whole, in one transaction, if it follows this device's checkpoint (R3).
  /// Returns whether it did.
  ///
  /// It adds verdicts and heads, and only an erasure touches a draft or an operation's content (R4).
  func apply(_ receipt: ContainerReader, _ header: ReceiptHeader, warn: (Warning) -> Void) throws
    -> Bool
  {
    let warnings: [Warning]? = try store.write { db in
      var state = try db.syncState()
      let current = state.checkpoint.checkpoint
      guard header.follows.contains(current) else { return nil }
      // Whoever had the old keys may have said anything, so only a full refresh will do (K3).
      let hasNewKeys = !state.checkpoint.isSigned(by: receipt.manifest.sender)
      guard !hasNewKeys || !header.lost.isEmpty else { return nil }
      let startsAfresh = hasNewKeys || header.lost.contains(current)
      if hasNewKeys { try db.doubtErasures() }
      if startsAfresh {
        try db.forgetVerdictsAndNews()
        // The forms may not have fitted, and the inspector could then start nothing for a whole trip.
        if !header.isShortened { try db.unlistForms() }
        // With no verdicts they all become pending, which makes their retention start again.
        try db.reportNumbers().forEach(db.refresh)
      }
      try db.applyWork(from: receipt, to: &state)
      let erased = try carryOutErasures(in: receipt, db)
      let changed = try applyReportNews(in: receipt, db)
      try (startsAfresh ? db.reportNumbers() : changed.sorted()).forEach(db.refresh)
      if startsAfresh { try layForgottenWork(db) }
      // The rows may be among what was left out.
      if !header.isShortened { try db.unlayJudged() }
      var returned = 0
      try receipt.forEachRecord(in: .reviews) { (record: ReviewRecord) in
        if try db.save(record) { returned += 1 }
      }
      try db.markAnswered(header.answers)

      var team: [TeamMember] = []
      try receipt.forEachRecord(in: .team) { team.append($0) }
      try db.save(team: header.role == .supervisor && !header.isRevoked ? team : nil)
      state.update(from: header, at: environment.now())
      try db.save(state)
      try db.markConfirmed(
        at: header.checkpoint.checkpoint, depotTime: header.depotTime,
        deviceTime: environment.now(),
        clocksPlausibleFrom: ConfirmedReport.earliestPlausibleTime)
      var warnings: [Warning] = []
      if startsAfresh { warnings.append(hasNewKeys ? Self.newKeysWarning : Self.restoredWarning) }
      if header.isShortened { warnings.append(Self.shortenedWarning) }
      if returned > 0 { warnings.append(Self.warning(onReturned: returned)) }
      if erased > 0 { warnings.append(Self.warning(onErased: erased)) }
      return warnings
    }
    warnings?.forEach(warn)
    return warnings != nil
  }

  /// The lists go on showing the reports that a restored depot has lost.
  private func layForgottenWork(_ db: DeviceWriteTransaction) throws {
    guard try !db.entityLists().isEmpty else { return }
    for number in try db.reportNumbers() {
      guard let local = try db.report(number: number).flatMap({ try db.history(of: $0).local }),
        local.status == nil, let operation = try? db.content(of: local)
      else { continue }
      try db.lay(operation, number: local.number, of: number)
    }
  }

  private static func warning(onReturned count: Int) -> Warning {
    Warning(
      .reportReturned, tr("The office has sent \(count, "report") back, to be corrected."),
      remedy: .seeWhatNeedsYou)
  }

  private static func warning(onErased count: Int) -> Warning {
    Warning(
      .reportErased,
      tr("The office has erased \(count, "report"), which this device has now erased too."))
  }

  /// Returns how many of the reports were here (E3).
  private func carryOutErasures(in receipt: ContainerReader, _ db: DeviceWriteTransaction) throws
    -> Int
  {
    let lines = try receipt.pages(of: .erasures).flatMap(receipt.signedLines)
    guard !lines.isEmpty else { return 0 }
    var count = 0
    for signed in lines {
      let notice = try ErasureNotice(json: JSONValue(parsing: signed.line))
      let wasHere = try db.erase(notice, signed)
      if wasHere { count += 1 }
    }
    try db.deleteErasedSubmissions(salt: environment.newSalt)
    return count
  }

  private static var newKeysWarning: Warning {
    Warning(
      .keysReplaced,
      tr(
        "The depot has new keys, which this device now uses. The next export sends again anything that the depot lacks."
      ))
  }
  private static var restoredWarning: Warning {
    Warning(
      .depotRestored,
      tr(
        "The depot was restored from an older copy. The next export sends again anything that the depot lacks."
      )
    )
  }
  private static var shortenedWarning: Warning {
    Warning(
      .mediumFull,
      tr(
        "The depot has more news than fitted on the stick. Keep syncing, with a roomier stick if you can: the next receipts bring the rest."
      )
    )
  }

  /// Saves heads, uploads, verdicts and holdings, and returns the numbers of the reports affected.
  private func applyReportNews(in receipt: ContainerReader, _ db: DeviceWriteTransaction) throws
    -> Set<Int>
  {
    var changed = Set<Int>()
    for page in receipt.pages(of: .heads) {
      for signed in try receipt.signedLines(on: page) {
        if let report = try saveHead(signed, db) { changed.insert(report) }
      }
      try environment.report(
        ProgressEvent(tr("Applying the receipt"), done: changed.count, countsBytes: false))
    }
    try receipt.forEachRecord(in: .namedHeads) { (head: NamedHead) in
      if let (number, report) = try db.find(operationWithHash: head.hash) {
        try db.setHead(number, of: report)
        changed.insert(report)
      } else if try !db.isErased(head.reportID) {
        try db.askFor(head)
      }
    }
    try receipt.forEachRecord(in: .uploads) { (record: UploadRecord) in try db.save(record) }
    try receipt.forEachRecord(in: .verdicts) { (record: VerdictRecord) in
      try db.noteDepotHas(operation: record.hash)
      if let report = try db.save(record) { changed.insert(report) }
    }
    try receipt.forEachRecord(in: .holdings) { (record: HoldingRecord) in
      changed.formUnion(try db.save(record))
    }
    return changed
  }

  /// Returns the report's number, or nil if a depot that was restored has sent an erased one.
  private func saveHead(_ signed: SignedLine, _ db: DeviceWriteTransaction) throws -> Int? {
    func insert() throws -> (number: Int, report: Int)? {
      let head = try ReportOperation(line: signed.line)
      guard try !db.isErased(head.reportID) else { return nil }
      let report =
        try db.report(head.reportID)
        ?? db.insertReport(
          head.reportID, form: head.formID, assignment: head.assignmentID,
          assignmentHash: head.assignmentHash, started: head.author.time)
      try db.follow(head, in: report)
      return (
        try db.insert(head, signed: signed, into: report.number, isOwn: false), report.number
      )
    }
    guard let found = try db.find(operationWithHash: Digest(of: signed.line)) ?? insert() else {
      return nil
    }
    try db.setHead(found.number, of: found.report)
    return found.report
  }
}
