import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Puts onto sticks what a depot has lost, as far as they have room (H10). The caller holds the depot.
struct RefillWriter {
  private static let entriesInPage = 500
  /// The subtrees in a header, at the most.
  private static let proofBytes = 8_000

  let store: ArchiveStore
  let photos: any PhotoStorage
  let keys: KeyPair
  let tools: MediaTools
  let depot: TrustedDepot
  /// The shipments that the archive has no more use for.
  let answered: [Path]

  /// Each folder goes on from the one before.
  func write(_ plan: RefillPlan, to folders: [Path], _ result: inout ArchiveImportResult) throws {
    var plan = plan
    result.warnings += [plan.allowanceWarning].compactMap { $0 }
    plan.stretches.removeAll { $0.recipient == nil }
    guard !plan.stretches.isEmpty else { return }
    for folder in folders {
      let outbox = Outbox(folder: folder, tools: tools)
      do {
        result.warnings += try removeEarlierRefills(in: folder)
        try write(&plan, to: outbox, &result)
        // The depot ships back what it is given, which would leave no room for more.
        if plan.entryCount > 0 {
          result.warnings += Medium.remove(
            answered.filter { $0.folder == folder }, tools.environment.files)
          try write(&plan, to: outbox, &result)
        }
      } catch let error as SatchelError where error.code != .cancelled {
        result.warnings.append(
          Warning(
            .refillWaiting, "What \(depot.name) has lost was not all written. \(error.message)"))
      }
      result.warnings += outbox.close()
    }
    guard plan.entryCount > 0 else { return }
    result.warnings.append(
      Warning(
        .refillWaiting, "Not all that \(depot.name) has lost fits on its sticks.",
        remedy: .advice("Its next shipment gets more. A large photo may need a roomier stick.")))
  }

  private func write(
    _ plan: inout RefillPlan, to outbox: Outbox, _ result: inout ArchiveImportResult
  ) throws {
    var budget = try StickBudget(for: outbox, options: ExportOptions(), tools: tools)
    for index in plan.stretches.indices {
      try write(&plan.stretches[index], to: outbox, within: &budget, &result)
    }
  }

  /// They were not taken, or they would be gone.
  private func removeEarlierRefills(in folder: Path) throws -> [Warning] {
    let files = tools.environment.files
    let earlier = try files.list(folder).filter { path in
      path.fileExtension == FileKind.refill.fileExtension
        && (try? RefillHeader.isFor(depot.id, files.open(path))) == true
    }
    return Medium.remove(earlier, files)
  }

  private func write(
    _ stretch: inout RefillPlan.Stretch, to outbox: Outbox, within budget: inout StickBudget,
    _ result: inout ArchiveImportResult
  ) throws {
    guard let signed = stretch.history.signed, let recipient = stretch.recipient else { return }
    while stretch.start < stretch.history.length {
      let (load, header) = try store.read { [stretch, budget] db in
        let load = try fill(stretch, within: budget, db)
        return (load, try RefillHeader(of: load, in: db.tree(of: stretch.history), signed: signed))
      }
      guard !load.positions.isEmpty else { return }
      let file = try publish(load, header, for: recipient, to: outbox, &result)
      budget.spend(onFileOf: file.size)
      result.refills.append(file.path)
      stretch.start = load.positions.upperBound
    }
  }

  /// It stops at an entry that does not fit, since the depot takes them in order and only once.
  private func fill(
    _ stretch: RefillPlan.Stretch, within budget: StickBudget, _ db: ArchiveReadTransaction
  ) throws -> ShipmentLoad {
    let history = stretch.history
    let load = try ShipmentLoad(
      from: stretch.start, after: db.frontier(of: history, at: stretch.start),
      extraBytes: Self.proofBytes)
    let catalog = try db.catalog(of: history)
    for start in stride(from: stretch.start, to: history.length, by: Self.entriesInPage) {
      try tools.environment.stopIfCancelled()
      let lines = try db.entries(of: history, from: start, limit: Self.entriesInPage)
      let kept = try db.kept(
        lines.flatMap(\.records).filter { $0.kind != .file }, atDepot: history.depot)
      for line in lines {
        let contents = try contents(of: line, among: kept, catalog)
        guard !load.isFull(for: contents), budget.fits(load.size(adding: contents)) else {
          return load
        }
        try load.add(contents)
      }
    }
    return load
  }

  /// What is erased, or has never arrived, is left out.
  private func contents(
    of line: LedgerLine, among kept: [Digest: KeptRecord], _ catalog: FormCatalog
  ) throws -> EntryContents {
    var contents = EntryContents(position: line.position, entry: line.bytes)
    for record in line.records {
      if let section = record.kind.section, let signed = kept[record.hash]?.signed {
        let signature = signed.signature.blob.isEmpty ? nil : signed.signature
        contents.records.append(
          (record.hash, PageLine(signed.line, signature: signature, in: section)))
      }
      let isPhoto = record.kind == .file
      let hashes = isPhoto ? [record.hash] : catalog[record.hash]?.source?.files.map(\.sha256) ?? []
      for hash in hashes {
        guard let size = try photos.size(of: hash) else { continue }
        contents.files.append(
          EntryContents.File(hash: hash, size: size, isPhoto: isPhoto) { [photos] in
            try photos.open(hash)
          })
      }
    }
    return contents
  }

  private func publish(
    _ load: ShipmentLoad, _ header: RefillHeader, for recipient: AgeRecipient, to outbox: Outbox,
    _ result: inout ArchiveImportResult
  ) throws -> WrittenFile {
    let pages = try load.pages.finish()
    let manifest = Manifest(
      kind: .refill, depotID: depot.id, sender: keys.signing.publicKey,
      addressee: depot.id.description,
      fields: header.json.adding(JSONValue(keyChanges: depot.lostKeyChanges)))
    while true {
      let container = try ContainerWriter(
        manifest, members: pages + load.files.map(\.member), signedBy: keys.signing,
        for: .recipient(recipient), note: RefillHeader.note(for: depot.id))
      do {
        return try outbox.publish(container, parityPercent: MediaTools.defaultParityPercent) {
          result.warnings.append($0)
        }
      } catch let failure as UnreadableMember {
        let index = load.files.firstIndex {
          ShipmentHeader.memberName(ofFile: $0.hash) == failure.name
        }
        guard let index else { throw SatchelError.storeDamaged(failure.name) }
        let hash = load.files.remove(at: index).hash
        // A server that has only failed for a moment must not cost the depot a photo for good.
        let isWhole = try photos.copy(hash) { try Digest(reading: $0) }
        guard !isWhole else {
          throw SatchelError(
            .serverFailed, "The file \(hash.short) could not be read.", hint: "Import again.")
        }
        result.warnings.append(
          Warning(
            .storeDamaged, "The file \(hash.short) is damaged here, and was left out.",
            remedy: .checkStore))
      }
    }
  }
}
