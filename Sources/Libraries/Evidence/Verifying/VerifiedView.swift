import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Draws a package's pages again, from nothing but what a verifier has checked. The files that they
/// link to are copied from the bytes that were hashed, under names that are made here.
final class VerifiedView {
  private let verifier: Verifier
  private let output: BagOutput
  private let signers: [PartyID: PublicKey]
  private var forms: [Digest: Form?] = [:]
  private var copied = Set<String>()

  init(of verifier: Verifier, to output: BagOutput) {
    self.verifier = verifier
    self.output = output
    signers = verifier.enrolments.mapValues(\.key)
  }

  func write(_ result: Verification) throws {
    guard let name = result.depotName, let key = result.depotKey, let checkpoint = result.checkpoint
    else { return }
    let pages = try PageSet(
      depotName: name, origin: .verifier(hasFingerprint: result.status != .intact))
    try verifier.bag.files.forEachName(under: BagName.reports, endingIn: "/report.json") { name in
      let id: ReportID = try JSONValue(parsing: verifier.content(name)).get("reportId")
      try pages.add(page(of: report(id)), to: put)
    }
    let facts = PackageFacts(
      depotName: name, key: key, checkpoint: checkpoint,
      made: verifier.made ?? Timestamp(milliseconds: 0),
      hasWholeLedger: result.hasWholeLedger, stampCount: result.stampCount,
      existedBy: result.existedBy)
    try put(BagName.index, pages.finish(facts, to: put))
    try put(BagName.recipe, stockToolRecipe)
    try output.publish()
  }

  private func put(_ name: String, _ bytes: Bytes) throws {
    _ = try output.add(name, MemorySource(bytes))
  }

  private func json(_ name: String) throws -> JSONValue {
    try JSONValue(parsing: verifier.content(name))
  }

  private func signed(_ name: String) throws -> SignedLine {
    try SignedLine(
      line: verifier.content(name),
      signature: verifier.signature(of: name))
  }

  private typealias Rulings = [(position: Int, time: Timestamp, ruling: LedgerEntry.Ruling)]

  /// As its ledger entries tell it.
  private func report(_ id: ReportID) throws -> EvidenceReport {
    var rulings: Rulings = []
    var uploads: [EvidenceReport.Upload] = []
    var marks: [EvidenceReport.Mark] = []
    for position in try verifier.entries.entries(on: id).map(\.position) {
      let entry = try json(BagName.entry(position))
      switch try LedgerEntry(json: entry) {
      case .ruling(let ruling): rulings.append((position, try entry.get("time"), ruling))
      case .upload(_, let photo, _):
        let name = BagName.upload(photo, to: id)
        uploads.append(
          try .init(signed: signed(name), record: UploadRecord(json: json(name)), entry: position))
      case .review:
        let name = BagName.review(at: position, of: id)
        marks.append(
          try .init(line: verifier.content(name), review: Review(json: json(name)), entry: position)
        )
      default: break
      }
    }
    let items = try items(of: id, rulings)
    var report = EvidenceReport(
      id: id, account: items.first?.history.operation.author.account ?? "", items: items,
      uploads: uploads)
    report.marks = marks
    return report
  }

  private func items(of report: ReportID, _ rulings: Rulings) throws -> [EvidenceReport.Item] {
    let closed = Set(rulings.flatMap(\.ruling.closes))
    let earlier = ReportHistory()
    let byOperation = Dictionary(grouping: rulings, by: \.ruling.operationID).values
    return try byOperation.sorted { $0[0].position < $1[0].position }.map { own in
      let last = own[own.count - 1].ruling
      let signed = try signed(BagName.operation(last.operationID, of: report))
      var operation = try ReportOperation(line: signed.line)
      operation.author.account =
        verifier.enrolments[operation.author.deviceID]?.account ?? operation.author.account
      let decision = try last.decisionHash.map { _ in
        try verifier.content(BagName.decision(on: operation.id, of: report))
      }
      let isOpen =
        !last.verdict.isAccepted && decision == nil && !closed.contains(operation.id)
        && !earlier.hasSuccessor(to: operation, hash: last.operationHash)
      earlier.append(
        ReportHistory.Entry(
          id: operation.id, hash: last.operationHash, kind: operation.kind,
          deviceID: operation.author.deviceID,
          base: operation.base, resolves: operation.resolves, verdict: last.verdict, isOpen: isOpen)
      )
      let history = HistoryItem(
        operation: operation, verdict: last.verdict, isOpen: isOpen,
        decision: try decision.map { try Decision(json: JSONValue(parsing: $0)) })
      return EvidenceReport.Item(
        signed: signed, history: history, received: own[0].time, decisionLine: decision,
        entries: own.map(\.position), form: try form(operation.formHash))
    }
  }

  private func form(_ hash: Digest) throws -> Form? {
    if let known = forms[hash] { return known }
    let form = try verifier.bag.files.content(of: BagName.form(hash)).flatMap {
      try? Form(text: $0, hash: hash)
    }
    forms.updateValue(form, forKey: hash)
    return form
  }

  /// Also copies the files that the page links to.
  private func page(of report: EvidenceReport) throws -> ReportPage {
    let files = verifier.bag.files
    var absent = Set<String>()
    var assignments: [Digest: Assignment] = [:]
    func content(_ name: String) throws -> Bytes? {
      let bytes = try files.content(of: name)
      if bytes == nil { absent.insert(name) }
      return bytes
    }
    for item in report.items {
      let operation = item.history.operation
      try put(BagName.operation(operation.id, of: report.id), item.signed.line)
      guard let hash = operation.assignmentHash else { continue }
      assignments[hash] = try content(BagName.assignment(hash)).flatMap {
        try? Assignment(json: JSONValue(parsing: $0))
      }
    }
    let photos =
      report.items.flatMap(\.history.operation.photos) + report.uploads.map(\.record.photo)
    for name in photos.map(BagName.photo) {
      if try files.hash(of: name) == nil {
        absent.insert(name)
      } else if copied.insert(name).inserted {
        _ = try output.addToFolder(name) { sink in
          try files.forEachPiece(of: name) { try $0.withUnsafeBytes(sink) }
        }
      }
    }
    return ReportPage(
      report: report, form: { [forms] in forms[$0] ?? nil }, assignments: assignments,
      signers: signers, absent: absent)
  }
}
