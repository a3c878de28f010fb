import SatchelCore
import SatchelCrypto
import SatchelEvidence
import SatchelFormat
import SatchelStorage

/// One state of the depot, as an evidence package reads it.
final class DepotEvidenceSource: EvidenceSource {
  private let db: DepotReadTransaction
  private let photos: any PhotoStorage
  private let catalog: FormCatalog
  private static let maxCachedNodes = 50_000
  /// Neighbouring proofs share most of their nodes.
  private var nodes: [SIMD2<Int>: Digest] = [:]

  private let signers: Signers
  private let depot: DepotIdentity

  init(_ db: DepotReadTransaction, photos: any PhotoStorage, depot: DepotIdentity) throws {
    self.db = db
    self.photos = photos
    self.depot = depot
    catalog = try db.catalog()
    signers = try db.signers(depot: depot.publicKeys(db))
  }

  var keys: DepotKeys { signers.depot }

  var tree: MerkleTree {
    MerkleTree { [self] level, index in
      if nodes.count > Self.maxCachedNodes { nodes = [:] }
      let hash = try nodes[[level, index]] ?? db.node(level: level, index: index)
      nodes[[level, index]] = hash
      return hash
    }
  }

  /// All of a report's records, not yet checked.
  func records(of report: DepotReport) throws -> KeptReport {
    try KeptReport(
      report: report, operations: db.operations(of: report.id), uploads: db.uploads(to: report.id),
      reviews: db.reviews(of: report.id), signers: signers, catalog: catalog)
  }

  /// Fails if one of the rows of the plan that it names is damaged.
  func checkAssignments(of report: EvidenceReport) throws {
    for hash in report.items.compactMap(\.history.operation.assignmentHash) {
      _ = try locatingErrors(in: tr("The report \(report.id)")) {
        try db.assignmentLine(hash: hash)
      }
    }
  }

  func entry(at position: Int) throws -> Bytes { try db.ledgerLine(at: position) }
  func forEachEntry(_ body: (Bytes) throws -> Void) throws {
    try db.forEachLedgerLine { try body($1) }
  }

  func earlierLengths() throws -> [Int] { try db.evidenceLengths() }
  func restoreEntries() throws -> [Int] { try db.restoreEntries() }

  func stamps(covering position: Int) throws -> [EvidenceStamp] {
    try db.stamps(covering: position).map { number, length, reply in
      let checkpoint = Checkpoint(length: length, root: try tree.root(length: length))
      return EvidenceStamp(
        number: number, length: length, text: depot.sign(checkpoint).text, reply: reply)
    }
  }

  func form(_ hash: Digest) -> Form? { catalog[hash]?.form }

  func xform(of form: Digest) -> FormSource.File? { catalog[form]?.source?.xform }

  func formFile(_ hash: Digest) throws -> Bytes { try db.formFile(hash) }

  func assignmentLine(_ hash: Digest, id: String, of account: String) throws -> Bytes? {
    try db.isVersion(hash, ofAssignment: id, for: account)
      ? db.assignmentLine(hash: hash) : nil
  }

  func signer(_ id: PartyID) throws -> (key: PublicKey, entries: [Int]) {
    guard let device = try db.device(id) else {
      throw SatchelError.storeDamaged(tr("the device \(id) is missing."))
    }
    return (device.signingKey, [device.enrolledEntry, device.revokedEntry].compactMap { $0 })
  }

  func photo(_ hash: Digest, of account: String) throws -> (any ByteSource)? {
    try db.holds(hash, for: account) && photos.contains(hash)
      ? photos.open(hash) : nil
  }
}
