import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Opens what a search has found, and puts the bundles into the order in which to import them.
struct BundleSorter {
  let opener: FileOpener
  let store: DepotStore
  let environment: Environment

  /// Of one device's bundles, the lowest export number goes first (F4).
  func sort(_ finds: [Medium.Find]) throws -> (bundles: [Medium.Find], refused: [ImportedFile]) {
    var ranks: [PartyID: Int] = [:]
    var readable: [(rank: Int, number: Int, find: Medium.Find)] = []
    var refused: [ImportedFile] = []
    for find in finds {
      do {
        let header = try opener.openBundle(find.path).header
        let rank = ranks[header.deviceID] ?? ranks.count
        ranks[header.deviceID] = rank
        readable.append((rank, header.exportNumber, find))
      } catch let error as SatchelError where error.refusesOneFile {
        // Somebody's own age file is none of Satchel's business (F3).
        guard find.isClaimed || ![.notForThisDepot, .fileDamaged].contains(error.code) else {
          continue
        }
        let problem = try explained(error, find)
        refused.append(
          ImportedFile(path: find.path, medium: find.medium, status: .refused, problem: problem))
      }
    }
    let sorted = readable.sorted { ($0.rank, $0.number) < ($1.rank, $1.number) }
    return (sorted.map(\.find), refused)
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
      .notForThisDepot, "It is a receipt that this depot wrote, not a bundle.",
      remedy: .takeReceiptToDevice(device))
  }
}

extension SatchelError {
  /// Whether it refuses one file and blocks no other (F1). Any other failure is the depot's own.
  var refusesOneFile: Bool {
    [
      .notForThisDepot, .unknownDevice, .signatureInvalid, .fileDamaged, .formatTooNew,
      .limitExceeded,
    ].contains(code)
  }
}
