import SatchelCore
import SatchelCrypto
import SatchelEvidence
import SatchelStorage

/// What an evidence package holds.
public struct EvidenceResult: Sendable, JSONRepresentable {
  package let path: Path
  package let reports: Int
  /// How many photos it marks as missing, since the depot does not have them.
  public let missingPhotoCount: Int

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
    let (writer, length) = try store.read {
      let checkpoint = try store.checkpoint()
      let writer = try EvidenceWriter(
        path, source: Source(self), depotName: name, key: keys.signing,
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
          try writer.add(
            EvidenceReport(
              id: report.id, account: report.account,
              items: store.operations(of: report.id).map(Self.item),
              uploads: store.uploads(to: report.id).map {
                EvidenceReport.Upload(signed: $0.signed, record: try $0.record(), entry: $0.entry)
              }))
        }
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
      path: path, reports: writer.reportCount, missingPhotoCount: writer.missingPhotoCount)
  }

  private static func item(_ kept: KeptOperation) throws -> EvidenceReport.Item {
    EvidenceReport.Item(
      signed: kept.signed, history: try kept.historyItem(), received: kept.received,
      decisionLine: kept.decisionLine, entries: kept.entries)
  }

  private final class Source: EvidenceSource {
    private let depot: DepotEngine
    private let catalog: FormCatalog
    /// Neighbouring proofs share most of their nodes.
    private var nodes: [[Int]: Digest] = [:]

    init(_ depot: DepotEngine) throws { (self.depot, catalog) = (depot, try depot.store.catalog()) }

    var tree: MerkleTree {
      MerkleTree { [self] level, index in
        if nodes.count > 50_000 { nodes = [:] }
        let hash = try nodes[[level, index]] ?? depot.store.node(level: level, index: index)
        nodes[[level, index]] = hash
        return hash
      }
    }

    func entry(at position: Int) throws -> Bytes { try depot.store.ledgerLine(at: position) }
    func form(_ hash: Digest) -> Form? { catalog[hash]?.form }
    func assignmentLine(_ hash: Digest) throws -> Bytes? {
      try depot.store.assignmentLine(hash: hash)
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
