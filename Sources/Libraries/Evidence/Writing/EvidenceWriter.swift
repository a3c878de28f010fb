import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Streams a BagIt package, report by report. It appears whole, at `publish`, or not at all.
package final class EvidenceWriter {
  package private(set) var reportCount = 0
  package private(set) var missingPhotoCount = 0
  /// Whether the depot has time-stamps, and none of them covers all that is in the package.
  package private(set) var isNewerThanStamps = false
  private let source: any EvidenceSource
  private let depotName: String
  private let key: SigningKey
  private let checkpoint: SignedCheckpoint
  private let time: Timestamp
  private let output: BagOutput
  private let manifest: Spool
  private let wholeLedger: Spool
  private let pages: PageSet
  private var lastEntry = 0
  /// Files that several reports may share.
  private var shared = Set<String>()
  private var signers: [PartyID: PublicKey] = [:]
  private var payloadBytes = 0
  private var payloadFiles = 0

  package init(
    _ path: Path, source: any EvidenceSource, depotName: String, key: SigningKey,
    checkpoint: SignedCheckpoint, scratchFolder: Path,
    _ environment: Environment
  ) throws {
    self.source = source
    self.depotName = depotName
    self.key = key
    self.checkpoint = checkpoint
    time = environment.now()
    output = try BagOutput(path, environment)
    manifest = Spool(in: scratchFolder, environment)
    wholeLedger = Spool(in: scratchFolder, environment)
    pages = try PageSet(depotName: depotName, origin: .depot)
  }

  package func add(_ report: EvidenceReport) throws {
    var absent = Set<String>()
    var assignments: [Digest: Assignment] = [:]
    func addShared(_ name: String, hash: Digest, _ content: (any ByteSource)?) throws {
      guard let content else {
        _ = absent.insert(name)
        return
      }
      guard shared.insert(name).inserted, try addPayload(name, content) != hash else { return }
      throw SatchelError(
        .storeDamaged,
        tr("The depot's copy of \(name) does not match its hash, so no package was written."),
        remedy: .checkDepotForPhotos)
    }
    for item in report.items {
      let operation = item.history.operation
      try addSigned(BagName.operation(operation.id, of: report.id), item.signed)
      if let line = item.decisionLine {
        try addPayload(BagName.decision(on: operation.id, of: report.id), line)
      }
      try (item.entries + signerEntries(of: operation.author.deviceID)).forEach(addEntry)

      try addShared(
        BagName.form(operation.formHash), hash: operation.formHash,
        source.form(operation.formHash).map { MemorySource($0.text) })
      // Its media stay out, since a list can name people who are in none of these reports.
      if let hash = source.xform(of: operation.formHash)?.sha256,
        !shared.contains(BagName.xform(hash))
      {
        try addShared(BagName.xform(hash), hash: hash, MemorySource(source.formFile(hash)))
      }
      if let hash = operation.assignmentHash {
        let line = try operation.assignmentID.flatMap {
          try source.assignmentLine(hash, id: $0, of: report.account)
        }
        try addShared(BagName.assignment(hash), hash: hash, line.map(MemorySource.init))
        assignments[hash] = try line.map { try Assignment(json: JSONValue(parsing: $0)) }
      }
      for photo in operation.photos {
        try addShared(
          BagName.photo(photo), hash: photo.sha256,
          source.photo(photo.sha256, of: operation.author.account))
      }
    }
    for upload in report.uploads {
      let photo = upload.record.photo
      try addSigned(BagName.upload(photo.sha256, to: report.id), upload.signed)
      try addEntry(at: upload.entry)
      try addShared(
        BagName.photo(photo), hash: photo.sha256, source.photo(photo.sha256, of: report.account))
    }
    for mark in report.marks {
      try addPayload(BagName.review(at: mark.entry, of: report.id), mark.line)
      try addEntry(at: mark.entry)
    }
    let record = JSONValue.record([
      "reportId": report.id, "account": report.account,
      "revision": report.head?.history.verdict?.revision,
      "operations": report.items.map(\.history.operation.id),
      "uploads": report.uploads.map(\.record.photo.sha256), "absent": absent.sorted(),
      "review": report.review, "reviews": report.marks.map(\.entry),
    ])
    try addPayload(BagName.report(report.id), record.pretty)
    let page = ReportPage(
      report: report, form: source.form, assignments: assignments, signers: signers, absent: absent)
    try pages.add(page, to: addPayload)
    reportCount += 1
    missingPhotoCount += absent.count { $0.hasPrefix(BagName.photos) }
  }

  /// Writes what closes the bag.
  package func close(withWholeLedger: Bool) throws {
    let stamps = try source.stamps(covering: lastEntry)
    isNewerThanStamps = !stamps.isEmpty && stamps.allSatisfy { $0.length <= lastEntry }
    for stamp in stamps {
      try addPayload(BagName.stampedText(stamp.number), stamp.text)
      try addPayload(BagName.stamp(stamp.number), stamp.reply)
    }
    for position in try source.restoreEntries() { try addEntry(at: position) }
    if withWholeLedger { try addWholeLedger() }
    try addCheckpoint()
    let facts = PackageFacts(
      depotName: depotName, key: key.publicKey, checkpoint: checkpoint.checkpoint, made: time,
      hasWholeLedger: withWholeLedger, stampCount: stamps.count)
    try addTagFiles(index: pages.finish(facts, to: addPayload))
  }

  package func publish() throws { try output.publish() }

  private func addWholeLedger() throws {
    var frontier = MerkleFrontier()
    try source.forEachEntry { line in
      try wholeLedger.append(line)
      try Limit.evidenceListBytes.check(wholeLedger.size)
      frontier.append(MerkleTree.leaf(line))
    }
    guard frontier.root == checkpoint.checkpoint.root else {
      throw SatchelError.storeDamaged(tr("the ledger's tree cannot be read."))
    }
    _ = try addPayload(BagName.wholeLedger, wholeLedger.finish())
  }

  private func addCheckpoint() throws {
    let lengths =
      try source.earlierLengths().filter { $0 < checkpoint.checkpoint.length } + [
        checkpoint.checkpoint.length
      ]
    try addPayload(
      BagName.growth,
      zip([0] + lengths, lengths).flatMap {
        JSONValue.record(["length": $1, "subtrees": try source.tree.cover($0..<$1)]).line
      })
    try addPayload(BagName.checkpoint, checkpoint.text)
    try addPayload(BagName.signature(of: BagName.checkpoint), checkpoint.signature.armoured)
    let changes = source.keys.formerKeys.isEmpty ? [] : source.keys.changes
    let record = JSONValue.record([
      "v": changes.isEmpty ? 1 : BagName.format, "depotId": checkpoint.depotID,
      "depotName": depotName,
      "signingKey": key.publicKey, "made": time, "reports": reportCount,
    ])
    try addPayload(BagName.package, record.adding(JSONValue(keyChanges: changes)).pretty)
  }

  private func addTagFiles(index: Bytes) throws {

    // Not translated: these are the fields of BagIt.
    let info =
      "Source-Organization: \(depotName)\nBagging-Date: \(time.day)\nBag-Software-Agent: Satchel \(AppVersion.current)\nPayload-Oxum: \(payloadBytes).\(payloadFiles)\n"
    let tagFiles: [(String, any ByteSource)] = [
      (BagName.declaration, MemorySource(BagName.declarationText)),
      (BagName.info, MemorySource(Bytes(info))),
      (BagName.manifest, try manifest.finish()),
      (
        BagName.signers,
        MemorySource(BagName.signersText(depot: source.keys, devices: signers.values))
      ),
      (BagName.index, MemorySource(index)), (BagName.recipe, MemorySource(stockToolRecipe)),
    ]
    let tagManifest = Bytes(try tagFiles.map { "\(try output.add($0, $1))  \($0)\n" }.joined())
    _ = try output.add(BagName.tagManifest, MemorySource(tagManifest))
    _ = try output.add(
      BagName.signature(of: BagName.tagManifest),
      MemorySource(key.sign(tagManifest, as: .evidence).armoured))
  }

  /// The entries that are still to be added for a signer.
  private func signerEntries(of id: PartyID) throws -> [Int] {
    guard id != checkpoint.depotID, signers[id] == nil else { return [] }
    let signer = try source.signer(id)
    signers[id] = signer.key
    return signer.entries
  }

  private func addEntry(at position: Int) throws {
    let line = try source.entry(at: position)
    let length = checkpoint.checkpoint.length
    let proof = try source.tree.inclusionProof(of: position, length: length)
    guard
      MerkleTree.root(ofLeaf: MerkleTree.leaf(line), at: position, length: length, proof: proof)
        == checkpoint.checkpoint.root
    else {
      throw SatchelError.storeDamaged(
        tr("ledger entry \(position) does not match the ledger's tree."))
    }
    try addPayload(BagName.entry(position), line)
    lastEntry = max(lastEntry, position)
    var text = Bytes()
    for hash in proof {
      text += hash.description.utf8
      text.append(.lineFeed)
    }
    try addPayload(BagName.proof(position), text)
  }

  private func addSigned(_ name: String, _ signed: SignedLine) throws {
    try addPayload(name, signed.line)
    try addPayload(BagName.signature(of: name), signed.signature.armoured)
  }

  private func addPayload(_ name: String, _ bytes: Bytes) throws {
    _ = try addPayload(name, MemorySource(bytes))
  }

  private func addPayload(_ name: String, _ content: any ByteSource) throws -> Digest {
    let hash = try output.add(name, content)
    _ = try Bytes("\(hash)  \(name)\n").withUnsafeBytes(manifest.append)
    payloadBytes = payloadBytes + content.size
    payloadFiles = payloadFiles + 1
    return hash
  }
}
