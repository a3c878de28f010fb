import SatchelCore
import SatchelCrypto
import SatchelEvidence
import SatchelPlatform

/// What an evidence package holds.
public struct EvidenceResult: Sendable, JSONRepresentable {
  package let path: Path
  package let reports: Int
  /// How many photos it marks as missing, since the depot does not have them.
  public let missingPhotoCount: Int
  /// Each report that was left out because it is damaged in the store.
  public let warnings: [Warning]

  package var json: JSONValue {
    .record(["path": path, "reports": reports, "photosMissing": missingPhotoCount])
  }
}

extension DepotEngine {
  /// Writes a package of the reports that fit the filter, as a folder, a `.zip` or a `.tar`.
  ///
  /// - Parameter ids: Nil for all reports.
  package func writeEvidence(
    of ids: [ReportID]?, filter: ReportFilter = ReportFilter(), to path: Path
  ) throws -> EvidenceResult {
    var filter = try resolved(filter)
    filter.includesUnaccepted = true
    var warnings: [Warning] = []
    let (writer, length) = try store.read {
      let checkpoint = try store.checkpoint()
      let source = try Source(self)
      let writer = try EvidenceWriter(
        path, source: source, depotName: name, key: keys.signing,
        checkpoint: sign(checkpoint),
        scratchFolder: store.base.scratchFolder, environment)
      for id in ids.map({ Set($0).sorted().map(Optional.some) }) ?? [nil] {
        if let id, try store.owner(of: id) == nil {
          throw SatchelError(
            .notFound, "There is no report \(id).",
            hint: "`satchel depot reports --all` lists them.")
        }
        filter.id = id
        try store.forEachReport(filter) { report, _ in
          try environment.report(
            ProgressEvent(
              "Packing reports", done: writer.reportCount, of: ids?.count ?? 0, countsBytes: false))
          if let whole = try warnings.skippingDamage({ try source.whole(report) }) {
            try writer.add(whole)
          }
        }
      }
      if writer.reportCount == 0, !warnings.isEmpty {
        throw SatchelError(
          .storeDamaged, "Every report that fits is damaged, so no package was written.",
          hint: "`satchel depot check` lists every fault.",
          faults: warnings.map { FieldFault("", $0.message) })
      }
      guard writer.reportCount > 0 else {
        throw SatchelError(
          .notFound, "No report fits, so no package was written.",
          hint: "`satchel depot reports --all` takes the same filters.")
      }
      try writer.close(earlierLengths: store.evidenceLengths())
      return (writer, checkpoint.length)
    }
    // Before the package exists, so that every later one can be checked against it.
    try store.change { _ in try store.recordEvidence(length: length) }
    try writer.publish()
    return EvidenceResult(
      path: path, reports: writer.reportCount, missingPhotoCount: writer.missingPhotoCount,
      warnings: warnings)
  }

  private final class Source: EvidenceSource {
    private let depot: DepotEngine
    private let catalog: FormCatalog
    /// Neighbouring proofs share most of their nodes.
    private var nodes: [[Int]: Digest] = [:]

    private var keys: [PartyID: PublicKey]

    init(_ depot: DepotEngine) throws {
      self.depot = depot
      catalog = try depot.store.catalog()
      keys = [depot.id: depot.signingKey]
    }

    var tree: MerkleTree {
      MerkleTree { [self] level, index in
        if nodes.count > 50_000 { nodes = [:] }
        let hash = try nodes[[level, index]] ?? depot.store.node(level: level, index: index)
        nodes[[level, index]] = hash
        return hash
      }
    }

    /// All of a report's records, checked before any of them goes into the package.
    func whole(_ report: DepotReport) throws -> EvidenceReport {
      let items = try depot.store.operations(of: report.id).map { kept in
        let signed = try kept.signed()
        let item = try kept.historyItem()
        let key = try key(of: item.operation.author.deviceID)
        guard signed.signature.isValid(for: signed.line, hash: kept.hash, by: key, as: .operation)
        else { throw SatchelError.storeDamaged("the signature of \(kept.name) is not valid.") }
        _ = try locatingErrors(in: "The report \(report.id)") {
          try item.operation.assignmentHash.flatMap(depot.store.assignmentLine)
        }
        return EvidenceReport.Item(
          signed: signed, history: item, received: kept.received,
          decisionLine: try kept.decisionLine(), entries: kept.entries)
      }
      let uploads = try depot.store.uploads(to: report.id).map {
        try EvidenceReport.Upload(signed: $0.signed(), record: $0.record(), entry: $0.entry)
      }
      return EvidenceReport(id: report.id, account: report.account, items: items, uploads: uploads)
    }

    private func key(of signer: PartyID) throws -> PublicKey {
      let key = try keys[signer] ?? self.signer(signer).key
      keys[signer] = key
      return key
    }

    func entry(at position: Int) throws -> Bytes { try depot.store.ledgerLine(at: position) }
    func form(_ hash: Digest) -> Form? { catalog[hash]?.form }

    func assignmentLine(_ hash: Digest, id: String, of account: String) throws -> Bytes? {
      try depot.store.isVersion(hash, ofAssignment: id, for: account)
        ? depot.store.assignmentLine(hash: hash) : nil
    }

    func signer(_ id: PartyID) throws -> (key: PublicKey, entries: [Int]) {
      guard let device = try depot.store.device(id) else {
        throw SatchelError.storeDamaged("the device \(id) is missing.")
      }
      return (device.signingKey, [device.enrolledEntry, device.revokedEntry].compactMap { $0 })
    }

    func photo(_ hash: Digest, of account: String) throws -> (any ByteSource)? {
      try depot.store.holds(hash, for: account) && depot.photos.contains(hash)
        ? depot.photos.open(hash) : nil
    }
  }
}
