import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

extension DeviceEngine {
  /// Applies a receipt whole, in one transaction, if it follows this device's checkpoint (R3).
  /// It adds verdicts and heads, and touches no draft and no operation's content (R4).
  func apply(_ receipt: ContainerReader, _ header: ReceiptHeader, warn: (Warning) -> Void) throws
    -> Bool
  {
    let isForgotten = try store.base.write { () -> Bool? in
      var standing = try store.standing()
      guard header.follows.contains(standing.checkpoint.checkpoint) else { return nil }
      let isForgotten = header.lost.contains(standing.checkpoint.checkpoint)
      var changed = Set<Int>()
      if isForgotten {
        try store.forgetDepotsWord()
        changed = Set(try store.reportNumbers())
        try changed.forEach(store.refresh)
      }
      try store.applyWork(from: receipt, to: &standing)
      for page in receipt.pages(of: .heads) {
        for signed in try receipt.signedLines(on: page) { changed.insert(try saveHead(signed)) }
        try environment.report(
          ProgressEvent("Applying the receipt", done: changed.count, countsBytes: false))
      }
      try receipt.forEachRecord(in: .uploads) { (record: UploadRecord) in try store.save(record) }
      try receipt.forEachRecord(in: .verdicts) { (record: VerdictRecord) in
        if let report = try store.save(record) { changed.insert(report) }
      }
      try receipt.forEachRecord(in: .holdings) { (record: HoldingRecord) in
        changed.formUnion(try store.save(record))
      }
      try changed.sorted().forEach(store.refresh)
      try store.markAnswered(header.answers)

      var team: [TeamMember] = []
      try receipt.forEachRecord(in: .team) { team.append($0) }
      try store.save(team: header.role == .supervisor && !header.isRevoked ? team : nil)
      standing.checkpoint = header.checkpoint
      standing.role = header.role
      standing.isRevoked = header.isRevoked
      standing.backup = header.backup
      standing.lastReceipt = environment.now()
      standing.depotTime = header.depotTime
      standing.settings.minSupportedAppVersion = header.minSupportedAppVersion
      try store.save(standing)
      try store.markConfirmed(
        at: header.checkpoint.checkpoint, depotTime: header.depotTime,
        deviceTime: environment.now(),
        clocksPlausibleFrom: ConfirmedReport.earliestPlausibleTime)
      return isForgotten
    }
    if isForgotten == true {
      warn(
        Warning(
          .depotRestored,
          "The depot was put back to an older copy. The next export sends it again all that this device still has."
        ))
    }
    if isForgotten != nil, header.isShortened {
      warn(
        Warning(
          .mediumFull,
          "The depot has more news than fitted on the stick. Keep syncing, with a roomier stick if you can: the next receipts bring the rest."
        ))
    }
    return isForgotten != nil
  }

  /// Returns the report's number.
  private func saveHead(_ signed: SignedLine) throws -> Int {
    func insert() throws -> (number: Int, report: Int) {
      let head = try ReportOperation(line: signed.line)
      let report =
        try store.report(head.reportID)
        ?? store.insertReport(
          head.reportID, form: head.formID, assignment: head.assignmentID,
          assignmentHash: head.assignmentHash, started: head.author.time)
      try store.follow(head, in: report)
      return (
        try store.insert(head, signed: signed, into: report.number, isOwn: false), report.number
      )
    }
    let found = try store.find(operationWithHash: Digest(of: signed.line)) ?? insert()
    try store.setHead(found.number, of: found.report)
    return found.report
  }
}

extension DeviceStore {
  /// The settings, forms and assignments, which invites and receipts both carry.
  func applyWork(from container: ContainerReader, to standing: inout Standing) throws {
    try container.forEachRecord(in: .settings) { standing.settings = $0 }
    try container.forEachRecord(in: .forms) { (entry: PublishedForm) in try save(entry) }
    try container.forEachLine(in: .assignments) {
      try saveAssignment(Assignment(json: JSONValue(parsing: $0)).id, line: $0)
    }
    try container.forEachRecord(in: .removals) { (removal: RemovalRecord) in
      try removeAssignment(removal.id)
    }
    try container.forEachRecord(in: .done) { (record: DoneRecord) in try save(record) }
  }
}
