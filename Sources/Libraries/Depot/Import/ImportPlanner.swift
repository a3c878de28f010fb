import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Opens what a search has found, and says what is to be imported and in which order.
struct ImportPlanner {
  let identity: DepotIdentity
  let store: DepotStore
  let tools: MediaTools
  let isDryRun: Bool

  /// Of one device's bundles, the lowest export number goes first (F4).
  func plan(_ finds: [Medium.Find]) throws -> (bundles: [PlannedBundle], refused: [ImportedFile]) {
    var claims: [Path: BundleHeader] = [:]
    let (bundles, refusals) = try identity.inbox(of: .bundle, tools).open(finds) { file, find in
      let bundle = try BundleFile(file)
      claims[find.path] = bundle.header
      return try plan(bundle, at: find.path, on: find.medium) { [identity, tools] environment in
        var tools = tools
        tools.environment = environment
        return try BundleFile(identity.inbox(of: .bundle, tools).open(find.path))
      }
    }
    let refused = try refusals.map { refusal in
      let find = refusal.find
      var file = ImportedFile(path: find.path, medium: find.medium, status: .refused)
      if let header = claims[find.path] { file.noteClaims(of: header) }
      file.problem = try explainIfOwnReceipt(refusal) ?? explainIfRestored(refusal) ?? refusal.error
      return file
    }
    let ranks = Dictionary(zip(bundles.map(\.header.deviceID), 0...)) { first, _ in first }
    func place(_ bundle: PlannedBundle) -> (Int, Int) {
      (ranks[bundle.header.deviceID, default: 0], bundle.header.exportNumber)
    }
    return (bundles.sorted { place($0) < place($1) }, refused)
  }

  func plan(
    _ delivery: any Delivery, at path: Path, on medium: Path,
    open: @escaping (Environment) throws -> any Delivery
  ) throws -> PlannedBundle {
    try LostKeyChanges(store: store, identity: identity).learn(
      from: delivery.header.keyChanges, isDryRun: isDryRun)
    return try store.read {
      try PlannedBundle(delivery, at: path, on: medium, $0, depot: identity, open: open)
    }
  }

  /// It may be for keys that the restore has lost, which the recovery sheet stands in for (K4).
  private func explainIfRestored(_ refusal: Inbox.Refusal) throws -> SatchelError? {
    guard refusal.isForAnother, identity.sheetIdentity == nil,
      try store.read({ try !$0.restoreEntries().isEmpty })
    else { return nil }
    return SatchelError(.notForThisDepot, refusal.error.message, remedy: .importWithRecoveryCode)
  }

  /// The depot cannot open its own receipts, but it knows them by their hashes.
  private func explainIfOwnReceipt(_ refusal: Inbox.Refusal) throws -> SatchelError? {
    guard refusal.isForAnother, let hash = try? tools.environment.readBack(refusal.find.path) else {
      return nil
    }
    let name = Medium.name(of: .receipt, sha256: hash)
    guard let device = try store.read({ try $0.addressee(ofReceiptFile: name) }) else { return nil }
    return SatchelError(
      .notForThisDepot, tr("It is a receipt that this depot wrote, not a bundle."),
      remedy: .takeReceiptToDevice(device))
  }
}
