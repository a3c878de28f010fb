import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Checks one state of the database: the ledger, and every hash and signature in it.
struct RecordChecker {
  private static let operationsInBatch = 32

  let db: DepotReadTransaction
  let depot: DepotKeys
  let scope: CheckScope
  let environment: Environment

  /// Returns the blocks of operations that it has found whole for the first time.
  func check(_ result: inout CheckResult) throws -> [OperationBlock] {
    var verified: [OperationBlock] = []
    try result.part(tr("database"), db.checkIntegrity)
    try result.part(tr("ledger"), checkLedger)
    try result.part(tr("forms' files")) { result in
      var seen = Set<Digest>()
      for entry in try db.readableForms().entries {
        for file in entry.source?.files ?? [] where seen.insert(file.sha256).inserted {
          try result.part(tr("form \(entry.form.name), \(file.name)")) { _ in
            _ = try db.formFile(file.sha256)
          }
        }
      }
    }
    try result.part(tr("forms and assignments")) { result in
      try db.forEachFormAndAssignment { name, line in
        if (try? line.checked(as: name)) == nil {
          result.fault(name, tr("it does not match its hash"))
        }
      }
    }
    try result.part(tr("operations")) { verified = try checkOperations(&$0) }
    try result.part(tr("uploads"), checkUploads)
    try result.part(tr("reviews"), checkReviews)
    try result.part(tr("lists")) { result in
      for entry in try db.damagedEntityRecords() {
        result.fault(tr("the record of ledger entry \(entry)"), tr("it does not match its hash"))
      }
    }
    try result.part(tr("erasures"), checkErasures)
    try result.part(tr("reports")) { result in
      for id in try db.reportsOutOfStep() {
        result.fault(tr("report \(id)"), tr("its head and revisions do not agree"))
      }
    }
    // An operation is only as sound as the ledger and the keys that it was compared with.
    return result.faults.isEmpty ? verified : []
  }

  private func checkLedger(_ result: inout CheckResult) throws {
    var issued: [Int: [Digest]] = [:]
    for device in try db.devices() {
      for checkpoint in try db.checkpoints(issuedTo: device.id, since: 0) {
        issued[checkpoint.length, default: []].append(checkpoint.root)
      }
      guard case .enrolment(_, _, device.signingKey) = try db.ledgerEntry(at: device.enrolledEntry)
      else {
        result.fault(tr("device \(device.id)"), tr("its key is not the one in the ledger"))
        continue
      }
    }
    var frontier = MerkleFrontier()
    // One changed entry spoils every node and checkpoint above it, so only the first is named.
    var hasBadNode = false
    var hasBadCheckpoint = false
    try db.forEachLedgerLine { position, line in
      guard position == frontier.length else {
        throw SatchelError.storeDamaged(tr("ledger entry \(frontier.length) is missing."))
      }
      try frontier.append(MerkleTree.leaf(line)) { level, index, hash in
        guard
          level == DepotReadTransaction.lowestStoredLevel
            || (level > DepotReadTransaction.lowestStoredLevel && !hasBadNode),
          try db.node(level: level, index: index) != hash
        else { return }
        result.fault(
          tr("ledger"), tr("entries \(index << level) to \(position) do not match their hash"))
        hasBadNode = true
      }
      if let roots = issued.removeValue(forKey: frontier.length), !hasBadCheckpoint,
        roots.contains(where: { $0 != frontier.root })
      {
        result.fault(
          tr("ledger"),
          tr("it does not match the checkpoint that was issued at length \(frontier.length)"))
        hasBadCheckpoint = true
      }
    }
    if !issued.isEmpty {
      result.fault(tr("ledger"), tr("it is shorter than a checkpoint that was issued"))
    }
  }

  private func checkOperations(_ result: inout CheckResult) throws -> [OperationBlock] {
    let signers = try db.signers(depot: depot)
    var newBlocks: [OperationBlock] = []
    var nextIndex = 0
    var numbers = 0..<0
    func nextBatch() throws -> [(KeptOperation, entry: Bytes?)]? {
      while numbers.isEmpty {
        guard let block = try db.operationBlock(from: nextIndex) else { return nil }
        nextIndex = block.index + 1
        let isNew = try !db.wasVerified(block)
        if isNew { newBlocks.append(block) }
        if isNew || scope == .everything { numbers = OperationBlock.numbers(inBlock: block.index) }
      }
      defer { numbers = numbers.dropFirst(Self.operationsInBatch) }
      return try db.operations(numbered: numbers.prefix(Self.operationsInBatch)).map { kept in
        (kept, kept.entries.last.flatMap { try? db.ledgerLine(at: $0) })
      }
    }
    try workInOrder(
      next: nextBatch,
      work: {
        $0.map { kept, entry in (kept.id, Self.fault(in: kept, entry: entry, signers: signers)) }
      },
      consume: { findings in
        for case (let id, let fault?) in findings { result.fault(tr("operation \(id)"), fault) }
        result.operations += findings.count
        try environment.report(
          ProgressEvent(tr("Checking reports"), done: result.operations, countsBytes: false))
      })
    return newBlocks
  }

  private static func fault(in kept: KeptOperation, entry: Bytes?, signers: Signers)
    -> String?
  {
    guard let signed = try? kept.signed(), let operation = try? kept.operation(),
      operation.id == kept.id
    else {
      return tr("it does not match its hash")
    }
    guard let signer = signers.signer(of: operation, checking: signed, hash: kept.hash),
      signer.account.isSameAccount(as: kept.account)
    else { return tr("its signature is not valid") }
    guard let entry, case .ruling(let ruling) = try? LedgerEntry(line: entry),
      ruling.operationHash == kept.hash,
      ruling.verdict == kept.verdict.withoutFaults,
      ruling.decisionHash == (try? kept.decisionLine()).map({ Digest(of: $0) })
    else { return tr("its verdict is not the one in the ledger") }
    return nil
  }

  private func checkUploads(_ result: inout CheckResult) throws {
    try db.forEachUpload { upload in
      let subject = tr("upload at ledger entry \(upload.entry)")
      guard let signed = try? upload.signed() else {
        return result.fault(subject, tr("it is not the one in the ledger"))
      }
      if !depot.haveSigned(signed, as: .upload) {
        result.fault(subject, tr("its signature is not valid"))
      }
    }
  }

  private func checkReviews(_ result: inout CheckResult) throws {
    try db.forEachReview { kept in
      if (try? kept.review()) == nil {
        result.fault(
          tr("review at ledger entry \(kept.entry)"), tr("it is not the one in the ledger"))
      }
    }
    for id in try db.reportsOutOfStepWithReviews() {
      result.fault(tr("report \(id)"), tr("its state is not that of its last review"))
    }
  }

  private func checkErasures(_ result: inout CheckResult) throws {
    try db.forEachErasure { kept in
      guard let signed = try? kept.signed(),
        ErasureNotice(signed, from: depot)?.reportID == kept.reportID
      else {
        return result.fault(
          tr("the erasure of the report \(kept.reportID)"), tr("it is not the one in the ledger"))
      }
    }
  }
}
