import SatchelCore
import SatchelCrypto
import SatchelFormat

/// The checks on what a package shows of the ledger.
extension Verifier {
  /// More are passed over.
  private static let mostStamps = 100

  func checkLedger(against checkpoint: Checkpoint, of depot: PartyID) throws {
    try attempt(BagName.growth) { try checkGrowth(to: checkpoint) }
    try bag.files.forEachName(under: BagName.ledger, endingIn: ".json") { name in
      try attempt(name) { try checkEntry(name, against: checkpoint) }
    }
    for entry in try entries.entriesWhosePreviousIsLeftOut() {
      faultLeftOut(entry.previous ?? 0, of: entry.report)
    }
    if try bag.files.hash(of: BagName.wholeLedger) != nil {
      try attempt(BagName.wholeLedger) { try checkWholeLedger(against: checkpoint) }
    }
    try bag.files.forEachName(under: BagName.stamps, endingIn: ".txt") { name in
      try attempt(name) { try checkStamped(name, of: depot) }
    }
  }

  private func faultLeftOut(_ position: Int, of report: ReportID) {
    fault(tr("report \(report)"), tr("its ledger entry \(position) is left out"))
  }

  /// Builds the tree again from whole subtrees, and so learns its root at each earlier length.
  private func checkGrowth(to checkpoint: Checkpoint) throws {
    var frontier = MerkleFrontier()
    var states = Set<Checkpoint>()
    for line in try content(BagName.growth).split(separator: .lineFeed) {
      let step = try JSONValue(parsing: Bytes(line))
      let length: Int = try step.get("length")
      let roots: [Digest] = try step.get("subtrees")
      guard length > frontier.length,
        case let subtrees = MerkleTree.subtrees(covering: frontier.length..<length),
        subtrees.count == roots.count
      else { throw Self.fault(tr("a step does not follow from the one before")) }
      for (subtree, root) in zip(subtrees, roots) { frontier.append(root, level: subtree.level) }
      states.insert(Checkpoint(length: length, root: frontier.root))
    }
    guard Checkpoint(length: frontier.length, root: frontier.root) == checkpoint else {
      throw Self.fault(tr("it does not lead to the checkpoint"))
    }
    self.states = states
  }

  private func checkEntry(_ name: String, against checkpoint: Checkpoint) throws {
    let line = try content(name)
    guard let position = Int(digits: name.utf8.dropFirst(BagName.ledger.count).dropLast(5)),
      name == BagName.entry(position),
      case let proof = try content(BagName.proof(position)).split(separator: .lineFeed).compactMap({
        Digest(hex: Bytes($0).text)
      }),
      MerkleTree.root(
        ofLeaf: MerkleTree.leaf(line), at: position, length: checkpoint.length, proof: proof)
        == checkpoint.root
    else { throw Self.fault(tr("its proof does not lead to the checkpoint")) }

    let json = try JSONValue(parsing: line)
    var record: Digest?
    var revision: Int?
    switch try LedgerEntry(json: json) {
    case .enrolment(let device, let account, let key):
      signers?.enrol(device, for: account, key: key)
    case .revocation(let device): revocations[device] = position
    case .ruling(let ruling):
      try rulings.add(line, at: position, on: ruling.operationID)
      record = ruling.decisionHash ?? ruling.operationHash
      revision = ruling.verdict.revision
    case .review(_, _, _, let hash):
      reviews[position] = hash
      record = hash
    case .upload(_, _, let hash):
      uploads.insert(hash)
      record = hash
    case .restore(let state): return restores.append((position, try json.get("time"), state))
    default: break
    }
    lastEntry = max(lastEntry, position)
    guard let report: ReportID = try json.optional("reportId") else { return }
    try entries.add(
      ProvenEntries.Entry(
        position: position, report: report, previous: json.optional("previous"),
        hash: Digest(of: line),
        record: record, revision: revision))
  }

  /// An entry names only the one before it, so nothing else can show that the last is left out.
  private func checkWholeLedger(against checkpoint: Checkpoint) throws {
    var frontier = MerkleFrontier()
    _ = try bag.files.forEachLine(of: BagName.wholeLedger) { line in
      let position = frontier.length
      frontier.append(MerkleTree.leaf(line + [.lineFeed]))
      guard try bag.files.hash(of: BagName.entry(position)) == nil else { return }
      let entry = try LedgerEntry(line: line)
      if let report = entry?.report, try entries.holds(report) {
        faultLeftOut(position, of: report)
      } else if case .revocation(let device) = entry, enrolments[device] != nil {
        fault(tr("device \(device)"), tr("its ledger entry \(position) is left out"))
      }
    }
    guard Checkpoint(length: frontier.length, root: frontier.root) == checkpoint else {
      throw Self.fault(tr("it does not lead to the checkpoint"))
    }
    result.hasWholeLedger = true
  }

  /// The authority's reply is not read here, since that needs its certificate.
  private func checkStamped(_ name: String, of depot: PartyID) throws {
    guard result.stampCount < Self.mostStamps,
      let number = Int(digits: name.utf8.dropFirst(BagName.stamps.count).dropLast(4))
    else { return }
    let stamped = try SignedCheckpoint(text: content(name), signature: Signature(blob: []))
    guard stamped.depotID == depot, states.contains(stamped.checkpoint) else {
      throw Self.fault(tr("it is not an earlier state of this ledger"))
    }
    let reply = try content(BagName.stamp(number))
    try Limit.stampBytes.check(reply.count)
    result.stampCount += 1
    let length = stamped.checkpoint.length
    guard length > lastEntry else { return }
    result.coveringStamps.append(
      EvidenceStamp(number: number, length: length, text: stamped.text, reply: reply))
  }
}
