import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Opens what a search has found, and says what is to be imported and in which order.
struct ImportPlanner {
  let opener: FileOpener
  let store: DepotStore

  private var environment: Environment { opener.tools.environment }

  /// Of one device's bundles, the lowest export number goes first (F4).
  func plan(_ finds: [Medium.Find]) throws -> (bundles: [PlannedBundle], refused: [ImportedFile]) {
    var ranks: [PartyID: Int] = [:]
    var planned: [(rank: Int, number: Int, bundle: PlannedBundle)] = []
    var refused: [ImportedFile] = []
    for find in finds {
      var file = ImportedFile(path: find.path, medium: find.medium, status: .refused)
      do {
        let bundle = try opener.openBundle(find.path)
        file.noteClaims(of: bundle.header)
        let plan = try plan(bundle, at: find.path, on: find.medium) { [opener] environment in
          try opener.working(in: environment).openBundle(find.path)
        }
        let rank = ranks[plan.header.deviceID] ?? ranks.count
        ranks[plan.header.deviceID] = rank
        planned.append((rank, plan.header.exportNumber, plan))
      } catch let error as SatchelError where error.refusesOneFile {
        // Somebody's own age file is none of Satchel's business (F3).
        guard find.isClaimed || ![.notForThisDepot, .fileDamaged].contains(error.code) else {
          continue
        }
        file.problem = try explained(error, find)
        refused.append(file)
      }
    }
    let sorted = planned.sorted { ($0.rank, $0.number) < ($1.rank, $1.number) }
    return (sorted.map(\.bundle), refused)
  }

  func plan(
    _ delivery: any Delivery, at path: Path, on medium: Path,
    open: @escaping (Environment) throws -> any Delivery
  ) throws -> PlannedBundle {
    try store.read {
      try PlannedBundle(delivery, at: path, on: medium, $0, depot: opener.identity, open: open)
    }
  }

  /// Says what the file is, if that can be told. The depot cannot open its own receipts, but it
  /// knows them by their hashes.
  private func explained(_ error: SatchelError, _ find: Medium.Find) throws -> SatchelError {
    if let mistake = MistakenFile(at: find.path, environment.files) { return mistake.error }
    guard error.code == .notForThisDepot, let hash = try? environment.readBack(find.path) else {
      return error
    }
    let name = Medium.name(of: .receipt, sha256: hash)
    guard let device = try store.read({ try $0.addressee(ofReceiptFile: name) }) else {
      return error
    }
    return SatchelError(
      .notForThisDepot, tr("It is a receipt that this depot wrote, not a bundle."),
      remedy: .takeReceiptToDevice(device))
  }
}

extension SatchelError {
  /// Whether it refuses one file and blocks no other (F1). Any other failure is the depot's own.
  package var refusesOneFile: Bool {
    [
      .notForThisDepot, .unknownDevice, .signatureInvalid, .fileDamaged, .formatTooNew,
      .limitExceeded,
    ].contains(code)
  }
}
