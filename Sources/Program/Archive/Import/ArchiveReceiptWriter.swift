import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Tells a depot what the archive holds of it (H5). The caller holds the depot.
struct ArchiveReceiptWriter {
  /// This keeps them to one page.
  private static let mostNoticeBytes = 500_000

  let store: ArchiveStore
  let keys: KeyPair
  let tools: MediaTools
  let lostEntries: Int

  /// Writes one receipt into each folder that had one of these files, or else onto `place`.
  func answer(
    _ files: [ArchivedFile], of depot: TrustedDepot, at recipient: AgeRecipient, on place: Path?,
    _ result: inout ArchiveImportResult
  ) throws {
    let answers = files.filter(\.isAnswered).map { $0.path.name.lowercased() }
    let receipt = try build(for: depot, at: recipient, answering: answers)
    for folder in place.map({ [$0] }) ?? Set(files.map(\.path.folder)).sorted() {
      do {
        let outbox =
          place == nil ? Outbox(folder: folder, tools: tools) : try Outbox(on: folder, tools: tools)
        defer { result.warnings += outbox.close() }
        var warnings: [Warning] = []
        let file = try outbox.publish(receipt, parityPercent: MediaTools.defaultParityPercent) {
          warnings.append($0)
        }
        result.receipts.append(file.path)
        result.warnings += warnings
      } catch let error as SatchelError where error.code != .cancelled {
        let problem =
          "The receipt for \(depot.name) was not written. \(error.message) All that came is kept."
        result.warnings.append(
          Warning(.receiptNotWritten, problem, remedy: .importWithReceiptsElsewhere))
      }
    }
  }

  private func build(
    for depot: TrustedDepot, at recipient: AgeRecipient, answering answers: [String]
  )
    throws -> ContainerWriter
  {
    var depot = depot
    depot.receipts += 1
    let pages = PageWriter()
    let holdings = try store.write { db in
      try db.save(depot)
      // The depot goes by the first of those that fit it equally.
      let histories = try db.histories(of: depot).sorted {
        $0.state == .current && $1.state != .current
      }
      for notice in try notices(forgottenIn: histories, db)
      where pages.archiveBytes < Self.mostNoticeBytes {
        try pages.add(notice.line, signature: notice.signature, to: .erasures)
      }
      return try histories.map {
        try holding(of: $0, limit: Needs.mostWanted / histories.count, turn: depot.receipts, db)
      }
    }
    var header = ArchiveReceiptHeader(
      number: depot.receipts, histories: holdings, answers: answers,
      archiveTime: tools.environment.now())
    header.lostEntries = lostEntries
    header.owesErasure = try store.read { try $0.owesErasure(depot) }
    let manifest = Manifest(
      kind: .archiveReceipt, depotID: depot.id, sender: keys.signing.publicKey,
      addressee: depot.id.description, fields: header.json)
    return try ContainerWriter(
      manifest, members: pages.finish(), signedBy: keys.signing, for: .recipient(recipient))
  }

  private func notices(forgottenIn histories: [History], _ db: ArchiveReadTransaction) throws
    -> [SignedLine]
  {
    guard histories.count > 1 else { return [] }
    var seen = Set<Bytes>()
    return try histories.filter { $0.state != .setAside }.flatMap(db.notices(ofErasuresOutside:))
      .filter { seen.insert($0.line).inserted }
  }

  /// - Parameter turn: If it lacks more photos than one receipt can list, each asks for another part.
  private func holding(of history: History, limit: Int, turn: Int, _ db: ArchiveReadTransaction)
    throws
    -> ArchiveReceiptHeader.Holding
  {
    let records = try db.wantedRecords(of: history, limit: limit / 2)
    let room = limit - records.count
    let parts = max(1, try db.wantedFileCount(of: history).dividedRoundingUp(by: room))
    let files = try db.wantedFiles(of: history, skipping: turn % parts * room, limit: room)
    let length = history.length
    var checkpoints = [try db.frontier(of: history, at: length).checkpoint]
    let lastEdge = length - length % MerkleFrontier.edgeSpacing
    var distance = 0
    while distance < lastEdge {
      checkpoints.append(try db.edge(of: history, at: lastEdge - distance).checkpoint)
      distance = max(2 * distance, MerkleFrontier.edgeSpacing)
    }
    return ArchiveReceiptHeader.Holding(
      checkpoints: checkpoints,
      wanted: Set(records.map(\.position) + files.map(\.position)).sorted(),
      isKeptApart: history.state != .current)
  }
}
