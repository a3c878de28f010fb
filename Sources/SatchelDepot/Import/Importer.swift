import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// One import: it finds the bundles, puts them in order, takes each in and writes the receipts.
/// The caller holds the transfer lock.
final class Importer {
  /// What refuses one file and blocks no other (F1). Any other failure is the depot's own.
  private static let refusals: Set<ErrorCode> = [
    .notForThisDepot, .unknownDevice, .signatureInvalid, .fileDamaged, .formatTooNew,
    .limitExceeded,
  ]

  private let depot: DepotEngine
  private let options: ImportOptions
  private let intake: Intake
  private var result = ImportResult()
  /// Each device heard from, with the folders that held its bundles.
  private var addressees: [Addressee] = []
  /// For each operation counted as `BASE_UNKNOWN`, the file in which it counts.
  private var unsettled: [OperationID: Int] = [:]

  init(_ depot: DepotEngine, options: ImportOptions) {
    self.depot = depot
    self.options = options
    intake = Intake(depot, isDryRun: options.isDryRun)
  }

  func run(over paths: [Path]) throws -> ImportResult {
    let files = depot.environment.files
    for path in paths where files.isFolder(path) && MistakenFile(at: path, files) == .evidence {
      result.warnings.append(Warning(MistakenFile.evidence.error.located(in: "\(path)")))
    }
    return try run(
      over: Medium.find([.bundle], under: paths, depot.environment) { result.warnings.append($0) })
  }

  func run(over finds: [Medium.Find]) throws -> ImportResult {
    for find in try inOrder(finds) {
      var file = ImportedFile(path: find.path, medium: find.medium)
      do {
        let bundle = try open(find)
        try take(bundle, as: &file, waitingCopy: bundle.file)
        file.status = bundle.isPartial ? .partial : bundle.file.wasRepaired ? .repaired : .imported
        if bundle.isPartial {
          file.problem = .damaged(
            "It is damaged or cut off. What was whole was used, and the rest has no verdict.")
        }
      } catch let error as SatchelError where Self.refusals.contains(error.code) {
        file.status = .refused
        file.problem = error
      }
      result.files.append(file)
    }
    return try finish()
  }

  func run(_ delivery: some Delivery, from source: Path, waitingCopy: InboundFile?) throws
    -> ImportResult
  {
    var file = ImportedFile(path: source, medium: source)
    try take(delivery, as: &file, waitingCopy: waitingCopy)
    result.files.append(file)
    return try finish()
  }

  /// Of one device's bundles, the lowest export number goes first (F4).
  private func inOrder(_ finds: [Medium.Find]) throws -> [Medium.Find] {
    var ranks: [PartyID: Int] = [:]
    var readable = [(rank: Int, number: Int, find: Medium.Find)]()
    for find in finds {
      do {
        let header = try open(find).header
        let rank = ranks[header.deviceID] ?? ranks.count
        ranks[header.deviceID] = rank
        readable.append((rank, header.exportNumber, find))
      } catch let error as SatchelError where Self.refusals.contains(error.code) {
        // Somebody's own age file is none of Satchel's business (F3).
        guard find.isClaimed || ![.notForThisDepot, .fileDamaged].contains(error.code) else {
          continue
        }
        result.files.append(
          ImportedFile(
            path: find.path, medium: find.medium, status: .refused,
            problem: try explained(error, find)))
      }
    }
    return readable.sorted { ($0.rank, $0.number) < ($1.rank, $1.number) }.map(\.find)
  }

  private func open(_ find: Medium.Find) throws -> BundleFile {
    do { return try BundleFile(depot.open(find.path, as: .bundle)) } catch let error as SatchelError
      where [.notFound, .notPermitted, .ioError, .inputInvalid].contains(error.code)
    {
      throw SatchelError(.fileDamaged, error.message, hint: error.hint)
    }
  }

  /// Says what the file is, if that can be told. The depot cannot open its own receipts, but it
  /// knows them by their hashes.
  private func explained(_ error: SatchelError, _ find: Medium.Find) throws -> SatchelError {
    if let mistake = MistakenFile(at: find.path, depot.environment.files) { return mistake.error }
    guard error.code == .notForThisDepot, let hash = try? depot.environment.readBack(find.path),
      let device = try depot.store.addressee(ofReceiptFile: Medium.name(of: .receipt, sha256: hash))
    else { return error }
    return SatchelError(
      .notForThisDepot, "It is a receipt that this depot wrote, not a bundle.",
      hint: "Take it to the device \(device.short), and run `satchel device receive` there.")
  }

  private func take(
    _ delivery: some Delivery, as file: inout ImportedFile, waitingCopy: InboundFile?
  ) throws {
    let header = delivery.header
    file.deviceID = header.deviceID
    file.account = header.account
    let isAdmitted = try intake.admits(header, isVouchedFor: waitingCopy == nil)
    if try !depot.store.ledgerHas(header.checkpoint.checkpoint),
      !result.warnings.contains(Self.restoredWarning)
    {
      result.warnings.append(Self.restoredWarning)
    }
    guard isAdmitted else {
      throw try turnAway(header, waitingCopy)
    }
    let outcome = try intake.take(
      delivery, isFirstOfDevice: !addressees.contains { $0.device == header.deviceID })
    file.tally = outcome.tally
    for id in outcome.baseUnknown { unsettled[id] = result.files.count }
    for (id, verdict) in outcome.rejudged {
      func recount(_ tally: inout ImportTally) {
        tally.conflicts -= 1
        tally.count(verdict)
      }
      guard let index = unsettled.removeValue(forKey: id) else { continue }
      if index == result.files.count {
        recount(&file.tally)
      } else {
        recount(&result.files[index].tally)
      }
    }
    result.warnings += outcome.warnings
    let index = addressees.firstIndex { $0.device == header.deviceID } ?? addressees.count
    if index == addressees.count {
      addressees.append(Addressee(device: header.deviceID, folders: []))
    }
    if !addressees[index].folders.contains(file.path.folder) {
      addressees[index].folders.append(file.path.folder)
    }
    addressees[index].verdictBytes += outcome.verdictBytes
  }

  private func turnAway(_ header: BundleHeader, _ file: InboundFile?) throws -> SatchelError {
    var hint = "Import it without --dry-run, and it will wait at the depot for approval."
    if let file, !options.isDryRun {
      // Mend it first: its parity does not wait with it.
      _ = try file.readMembers()
      let approval =
        "`satchel depot approve \(header.sender.fingerprint) --account \(header.account)`"
      hint =
        try depot.keepWaiting(header, file: file.source)
        ? "It waits at the depot. If the device's `status` shows this fingerprint, run \(approval)."
        : "There is no room for it to wait. Raise quarantineBytes with `satchel depot config`, and import it again."
    }
    return SatchelError(
      .unknownDevice,
      "It is from an unknown device that claims to be \(header.account)'s. Its invite is unknown, cancelled or already used.",
      hint: hint
    )
  }

  private func finish() throws -> ImportResult {
    guard !options.isDryRun else { return result }
    let tools = depot.tools
    let written: WrittenReceipts
    switch options.receipts {
    case .none: return result
    case .besideBundles:
      written = try ReceiptPublisher(depot, addressees: addressees).run {
        Outbox(folder: $0, tools: tools)
      }
    case .on(let medium):
      for index in addressees.indices { addressees[index].folders = [medium] }
      written = try ReceiptPublisher(depot, addressees: addressees).run { medium in
        // It names a place on the depot's own machine as often as a stick, so it may be made.
        try tools.environment.files.makeFolders(medium)
        return try Outbox(on: medium, tools: tools)
      }
    }
    result.receipts = written.receipts
    result.warnings += written.warnings
    return result
  }

  private static let restoredWarning = Warning(
    .depotRestored,
    """
    A device has shown a checkpoint that this depot signed but does not have, so this depot was put back to an older copy. \
    Decisions that people made here since that copy are lost, and so are the forms, assignments, tokens and revocations made \
    since. Make those again first, from the same files. Then carry the receipts out: devices will send again all that \
    they still have.
    """)
}
