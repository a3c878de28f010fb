import SatchelCore
import SatchelCrypto
import SatchelPlatform

extension DepotEngine {
  /// Checks the database, the ledger, every signature and every photo, and lists every fault.
  ///
  /// A photo that has rotted stops counting as held, so a device that still has it sends it again.
  package func check() throws -> CheckResult {
    try store.base.transferring {
      var result = CheckResult()
      try store.read { try checkRecords(&result) }
      try result.part("photos", checkPhotos)
      return result
    }
  }

  /// All but the photos.
  func checkRecords(_ result: inout CheckResult) throws {
    try result.part("database", store.base.checkDatabase)
    try result.part("ledger", checkLedger)
    try result.part("forms and assignments") { result in
      try store.forEachFormAndAssignment { name, line in
        if (try? line.checked(as: name)) == nil { result.fault(name, "it does not match its hash") }
      }
    }
    try result.part("operations", checkOperations)
    try result.part("uploads", checkUploads)
    try result.part("reports") { result in
      for id in try store.reportsOutOfStep() {
        result.fault("report \(id)", "its head and revisions do not agree")
      }
    }
  }

  private func checkLedger(_ result: inout CheckResult) throws {
    var issued: [Int: [Digest]] = [:]
    for device in try store.devices() {
      for checkpoint in try store.checkpoints(issuedTo: device.id, since: 0) {
        issued[checkpoint.length, default: []].append(checkpoint.root)
      }
      if try JSONValue(parsing: store.ledgerLine(at: device.enrolledEntry))["signingKey"]
        != device.signingKey.json
      {
        result.fault("device \(device.id)", "its key is not the one in the ledger")
      }
    }
    var frontier = MerkleFrontier()
    // One changed entry spoils every node and checkpoint above it, so only the first is named.
    var hasBadNode = false
    var hasBadCheckpoint = false
    try store.forEachLedgerLine { position, line in
      guard position == frontier.length else {
        throw SatchelError.storeDamaged("ledger entry \(frontier.length) is missing.")
      }
      try frontier.append(MerkleTree.leaf(line)) { level, index, hash in
        guard
          level == DepotStore.lowestStoredLevel
            || (level > DepotStore.lowestStoredLevel && !hasBadNode),
          try store.node(level: level, index: index) != hash
        else { return }
        result.fault("ledger", "entries \(index << level) to \(position) do not match their hash")
        hasBadNode = true
      }
      if let roots = issued.removeValue(forKey: frontier.length), !hasBadCheckpoint,
        roots.contains(where: { $0 != frontier.root })
      {
        result.fault(
          "ledger", "it does not match the checkpoint that was issued at length \(frontier.length)")
        hasBadCheckpoint = true
      }
    }
    if !issued.isEmpty { result.fault("ledger", "it is shorter than a checkpoint that was issued") }
  }

  private func checkOperations(_ result: inout CheckResult) throws {
    let signers = Dictionary(
      try store.devices().map { ($0.id, $0.signingKey) } + [(id, signingKey)]
    ) { first, _ in first }
    var last = 0
    try workInOrder(
      next: { () -> [(KeptOperation, entry: Bytes?)]? in
        let batch = try store.operations(after: last, limit: 32)
        last = batch.last?.number ?? last
        return batch.isEmpty
          ? nil
          : batch.map { kept in (kept, kept.entries.last.flatMap { try? store.ledgerLine(at: $0) })
          }
      },
      work: {
        $0.map { kept, entry in (kept.id, Self.fault(in: kept, entry: entry, signers: signers)) }
      },
      consume: { findings in
        for case (let id, let fault?) in findings { result.fault("operation \(id)", fault) }
        result.operations += findings.count
        try environment.report(
          ProgressEvent("Checking operations", done: result.operations, countsBytes: false))
      })
  }

  private static func fault(in kept: KeptOperation, entry: Bytes?, signers: [PartyID: PublicKey])
    -> String?
  {
    guard let signed = try? kept.signed(), let operation = try? kept.operation(),
      operation.id == kept.id
    else {
      return "it does not match its hash"
    }
    guard let key = signers[operation.author.deviceID],
      signed.signature.isValid(for: signed.line, hash: kept.hash, by: key, as: .operation)
    else { return "its signature is not valid" }
    guard let entry = entry.flatMap({ try? JSONValue(parsing: $0) }),
      entry["operationHash"] == kept.hash.json,
      let verdict = try? Verdict(json: entry),
      (verdict.status, verdict.code, verdict.revision) == (
        kept.verdict.status, kept.verdict.code, kept.verdict.revision
      ),
      entry["decisionHash"] == (try? kept.decisionLine()).map({ Digest(of: $0).json })
    else { return "its verdict is not the one in the ledger" }
    return nil
  }

  private func checkUploads(_ result: inout CheckResult) throws {
    try store.forEachUpload { upload in
      let subject = "upload at ledger entry \(upload.entry)"
      guard let signed = try? upload.signed() else {
        return result.fault(subject, "it is not the one in the ledger")
      }
      if !signed.signature.isValid(for: signed.line, by: signingKey, as: .upload) {
        result.fault(subject, "its signature is not valid")
      }
    }
  }

  private func checkPhotos(_ result: inout CheckResult) throws {
    let photos = photos
    let held = try store.heldPhotos()
    var lost: [Digest] = []
    try workInOrder(on: held) {
      ($0, photos.condition(of: $0))
    } consume: { hash, condition in
      result.photos += 1
      try environment.report(
        ProgressEvent("Checking photos", done: result.photos, of: held.count, countsBytes: false))
      guard let fault = condition.fault else { return }
      result.fault(
        "photo \(hash)", "\(fault). The next receipts ask for it again; a backup may have it too")
      lost.append(hash)
    }
    try stopHolding(lost)
    // Somebody may have copied a whole file back from a backup.
    let mended = try store.unheldPhotos().filter { photos.condition(of: $0.hash) == .whole }
    guard !mended.isEmpty else { return }
    try store.change { ledger in
      for (account, hash) in mended {
        try store.hold(hash, for: account, ledger)
      }
    }
  }

  /// The files stay until whole copies replace them: most of a rotted photo is better than none.
  func stopHolding(_ lost: [Digest]) throws {
    guard !lost.isEmpty else { return }
    try store.change { ledger in
      for hash in lost {
        try store.stopHolding(
          hash, changed: ledger.append(.photo, ["sha256": hash, "held": false]))
      }
      try store.recountMissingPhotos()
    }
  }
}
