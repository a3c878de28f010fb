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

  func checkReport(_ name: String, depot: DepotKeys) throws {
    let record = try JSONValue(parsing: content(name))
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
        let item = try checkOperation(operationID, of: id, depot: depot)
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

  private func checkOperation(_ id: OperationID, of report: ReportID, depot: DepotKeys) throws
    -> Checked
  {
    let name = BagName.operation(id, of: report)
    let entries = try rulings.remove(on: id)
    let line = try content(name)
    let operation = try ReportOperation(line: line)
    let hash = Digest(of: line)
    let author = operation.author
    guard operation.id == id, operation.reportID == report, author.depotID == depot.id else {
      throw Self.fault(tr("it belongs elsewhere"))
    }
    // An app with no keys is enrolled too, and its enrolment shows whether it was revoked.
    let isKnown = author.deviceID == depot.id || enrolments[author.deviceID] != nil
    guard isKnown, let signer = try signers?.signer(of: operation, signature: signature(of: name))
    else {
      throw Self.fault(tr("the ledger does not show its signer enrolled for its account"))
    }
    try checkSignature(of: name, by: signer.key, as: .operation)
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
