import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

extension Verifier {
  private struct Checked {
    let operation: ReportOperation
    let hash: Digest
    /// The last verdict that the depot gave by itself, and where it stands after any decision.
    let judged: Verdict
    let final: Verdict
  }

  /// A report's record, with the files of the operations that it lists. Any thread can read those.
  private struct Unread: Sendable {
    let name: String
    let record: Result<JSONValue, any Error>
    var operations: [OperationID: Result<UnreadOperation, any Error>] = [:]
  }

  func checkReports(depot: DepotKeys) throws {
    let mostBytesAtOnce = 2_000_000
    let signers = signers ?? Signers(depot: depot)
    var waiting: [Unread] = []
    var waitingBytes = 0
    func checkWaiting() throws {
      try workInOrder(on: waiting, ahead: 8 * coreCount) { unread in
        (unread, unread.operations.mapValues { files in Result { try files.get().read(signers) } })
      } consume: { unread, operations in
        try attempt(unread.name) {
          try checkReport(unread.record.get(), named: unread.name, operations, depot: depot)
        }
      }
      waiting = []
      waitingBytes = 0
    }

    try bag.files.forEachName(under: BagName.reports, endingIn: "/report.json") { name in
      var unread = Unread(name: name, record: Result { try JSONValue(parsing: content(name)) })
      if let record = try? unread.record.get(), let report: ReportID = try? record.get("reportId") {
        for id in (try? record.get("operations") as [OperationID]) ?? []
        where waitingBytes < mostBytesAtOnce {
          let files = Result { try unreadOperation(id, of: report) }
          unread.operations[id] = files
          waitingBytes += (try? files.get().size) ?? 0
        }
      }
      waiting.append(unread)
      waitingBytes += name.utf8.count
      if waitingBytes >= mostBytesAtOnce / 2 { try checkWaiting() }
    }
    try checkWaiting()
  }

  private func unreadOperation(_ id: OperationID, of report: ReportID) throws -> UnreadOperation {
    let name = BagName.operation(id, of: report)
    return UnreadOperation(
      id: id, report: report, line: try content(name),
      signature: try content(BagName.signature(of: name)))
  }

  /// - Parameter read: Those of its operations that have been read ahead.
  private func checkReport(
    _ record: JSONValue, named name: String,
    _ read: [OperationID: Result<ReadOperation, any Error>], depot: DepotKeys
  ) throws {
    let id: ReportID = try record.get("reportId")
    let absent: [String] = try record.get("absent")
    guard name == BagName.report(id) else {
      throw Self.fault(tr("it is in another report's folder"))
    }
    result.reportCount += 1
    self.absent.formUnion(absent)
    result.missingPhotoCount += absent.count { $0.hasPrefix(BagName.photos) }
    let operations: [OperationID] = try record.get("operations")
    guard !operations.isEmpty else { throw Self.fault(tr("all its operations are left out")) }
    var checked: [Checked] = []
    for operationID in operations {
      let name = BagName.operation(operationID, of: id)
      try attempt(name) {
        let entries = try rulings.remove(on: operationID)
        let found =
          try read[operationID]?.get()
          ?? unreadOperation(operationID, of: id).read(signers ?? Signers(depot: depot))
        let item = try checkOperation(found, against: entries)
        checked.append(item)
        // The depot cannot have accepted an operation on a form that it did not have.
        let form = BagName.form(item.operation.formHash)
        let excused = absent.filter { $0 != form || item.final.revision == nil }
        try checkFiles(files(of: item.operation), except: excused, subject: name)
      }
    }
    let hashes = Dictionary(checked.map { ($0.operation.id, $0.hash) }) { first, _ in first }
    for item in checked { checkBase(of: item, among: hashes) }
    let revisions = checked.compactMap(\.final.revision).sorted()
    let head: Int = try record.optional("revision") ?? 0
    guard revisions.count == head, zip(revisions, 1...).allSatisfy(==) else {
      throw Self.fault(tr("it should have revisions 1 to \(head), and has \(revisions)"))
    }
    try checkReviews(in: record, of: id, head: head)
    let account: String = try record.get("account")
    for hash in try record.get("uploads") as [Digest] {
      let name = BagName.upload(hash, to: id)
      try attempt(name) {
        let upload = try checkUpload(name, depot: depot)
        guard (upload.reportID, upload.account, upload.photo.sha256) == (id, account, hash) else {
          throw Self.fault(tr("it belongs elsewhere"))
        }
        try checkFiles([(BagName.photo(upload.photo), hash)], except: absent, subject: name)
      }
    }
    guard
      checked.isEmpty
        || checked.contains(where: { $0.operation.author.account.folded == account.folded }),
      checked.allSatisfy({
        $0.final.revision == nil || $0.operation.author.account.folded == account.folded
      })
    else {
      throw Self.fault(tr("a revision is another account's"))
    }
  }

  private func checkOperation(_ read: ReadOperation, against entries: [LedgerEntry.Ruling]) throws
    -> Checked
  {
    let (operation, hash) = (read.operation, read.hash)
    let (id, report) = (operation.id, operation.reportID)
    let name = BagName.operation(id, of: report)
    guard let last = entries.last, let judged = entries.last(where: { $0.decisionHash == nil }),
      entries.allSatisfy({ $0.operationHash == hash })
    else { throw Self.fault(tr("the ledger has no verdict on these bytes")) }
    if let decision = last.decisionHash,
      try bag.files.hash(of: BagName.decision(on: id, of: report)) != decision
    {
      throw Self.fault(tr("the decision on it is not the one in the ledger"))
    }
    if last.decisionHash != nil { try bag.files.markNamed(BagName.decision(on: id, of: report)) }
    try bag.files.markNamed(name)
    result.operations += 1
    submissions.formUnion(operation.photos.filter(\.isSubmission).map(BagName.photo))
    if operation.isSignedByDepot { result.signedByDepot += 1 }
    return Checked(
      operation: operation, hash: hash, judged: judged.verdict, final: last.verdict)
  }

  /// The earliest packages have none.
  private func checkReviews(in record: JSONValue, of report: ReportID, head: Int) throws {
    let marks = try (record.optional("reviews") ?? [Int]()).sorted().map { position in
      let name = BagName.review(at: position, of: report)
      let line = try content(name)
      let json = try JSONValue(parsing: line)
      let review = try Review(json: json)
      guard reviews.removeValue(forKey: position) == Digest(of: line),
        try json.get("reportId") == report
      else {
        throw Self.fault(tr("\(name) is not the review in the ledger"))
      }
      guard review.revision <= head else {
        throw Self.fault(tr("a revision that was reviewed is left out"))
      }
      try bag.files.markNamed(name)
      return review
    }
    let review: ReviewState = try record.optional("review") ?? .received
    guard review == marks.state(ofRevision: head) else {
      throw Self.fault(tr("its state is not that of its last review"))
    }
  }

  private func checkUpload(_ name: String, depot: DepotKeys) throws -> UploadRecord {
    try checkSignature(of: name, by: depot.key(for: signature(of: name)), as: .upload)
    let line = try content(name)
    guard uploads.remove(Digest(of: line)) != nil else {
      throw Self.fault(tr("the ledger does not have it"))
    }
    result.signedByDepot += 1
    try bag.files.markNamed(name)
    return try UploadRecord(json: JSONValue(parsing: line))
  }

  private func xform(of form: Digest) throws -> Digest? {
    if let known = xforms[form] { return known }
    let json = try bag.files.content(of: BagName.form(form)).flatMap { try? JSONValue(parsing: $0) }
    let hash = json?["xform"]?["file"]?["sha256"]?.string.flatMap(Digest.init(hex:))
    xforms.updateValue(hash, forKey: form)
    return hash
  }

  private func files(of operation: ReportOperation) throws -> [(name: String, hash: Digest)] {
    try [(BagName.form(operation.formHash), operation.formHash)]
      + (xform(of: operation.formHash).map { [(BagName.xform($0), $0)] } ?? [])
      + (operation.assignmentHash.map { [(BagName.assignment($0), $0)] } ?? [])
      + operation.photos.map { (BagName.photo($0), $0.sha256) }
  }

  private func checkFiles(
    _ files: [(name: String, hash: Digest)], except absent: [String], subject: String
  ) throws {
    for (name, hash) in files {
      let found = try bag.files.hash(of: name)
      try bag.files.markNamed(name)
      guard found != hash, found != nil || !absent.contains(name) else {
        continue
      }
      fault(subject, tr("\(name) is not the file that it names"))
    }
  }

  /// The depot found the base of whatever it accepted or set against the head, so that must be here.
  private func checkBase(of item: Checked, among hashes: [OperationID: Digest]) {
    let operation = item.operation
    guard let base = operation.base,
      item.judged.revision != nil || item.judged == .conflict(.reportConflict),
      hashes[base.id] != base.hash
    else { return }
    fault(
      BagName.operation(operation.id, of: operation.reportID),
      tr("its base \(base.id) is left out, or has other bytes"))
  }
}
