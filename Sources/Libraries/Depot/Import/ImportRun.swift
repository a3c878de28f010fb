import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Keeps count during one import: what became of each file, and who is owed a receipt.
struct ImportRun {

  private var result = ImportResult()
  /// Each device heard from, with the folders that held its bundles.
  private(set) var addressees: [Addressee] = []
  /// For each operation counted as a conflict, the file in which it counts.
  private var unsettled: [OperationID: (file: Int, verdict: Verdict)] = [:]

  init(refused: [ImportedFile], warnings: [Warning]) {
    result.files = refused
    result.warnings = warnings
  }

  /// The position of the file that was last started.
  private var current: Int { result.files.count - 1 }

  func hasHeard(from device: PartyID) -> Bool { addressees.contains { $0.device == device } }

  mutating func start(_ bundle: PlannedBundle) {
    var file = ImportedFile(path: bundle.path, medium: bundle.medium)
    file.noteClaims(of: bundle.header)
    result.files.append(file)
  }

  mutating func add(_ warnings: [Warning]) { result.warnings += warnings }

  mutating func add(_ written: WrittenReceipts) {
    result.receipts += written.receipts
    result.warnings += written.warnings
  }

  /// With the files in the order of the plan, whichever stick was quicker.
  func result(orderedAs bundles: [PlannedBundle]) -> ImportResult {
    let places = Dictionary(bundles.enumerated().map { ($1.path, $0) }) { first, _ in first }
    var ordered = result
    ordered.files.sort { places[$0.path, default: -1] < places[$1.path, default: -1] }
    return ordered
  }

  mutating func noteCondition(of bundle: any Delivery) {
    if bundle.isPartial {
      result.files[current].status = .partial
      result.files[current].problem = .damaged(
        tr("It is damaged or cut off. What was whole was used, and the rest has no verdict."))
    } else if bundle.file?.wasRepaired == true {
      result.files[current].status = .repaired
    }
  }

  mutating func refuseFile(because error: SatchelError) {
    result.files[current].status = .refused
    result.files[current].problem = error
  }

  mutating func noteRestoredDepot() {
    if !result.warnings.contains(Self.restoredWarning) {
      result.warnings.append(Self.restoredWarning)
    }
  }

  mutating func add(_ outcome: BundleRecorder.Outcome, from device: PartyID) {
    result.files[current].tally = outcome.tally
    result.warnings += outcome.warnings
    // What a later file of the same import settles must not be a conflict in the summary.
    for (id, verdict) in outcome.unsettled { unsettled[id] = (current, verdict) }
    for (id, verdict) in outcome.rejudged {
      guard let (file, former) = unsettled.removeValue(forKey: id) else { continue }
      result.files[file].tally.recount(former, as: verdict)
    }
    let index = addressees.firstIndex { $0.device == device } ?? addressees.count
    if index == addressees.count { addressees.append(Addressee(device: device, folders: [])) }
    let folder = result.files[current].path.folder
    if !addressees[index].folders.contains(folder) { addressees[index].folders.append(folder) }
    addressees[index].verdictBytes += outcome.verdictBytes
  }

  private static var restoredWarning: Warning {
    Warning(
      .depotRestored,
      tr(
        "A device has had a receipt that this depot does not remember, so this depot was restored from an older copy. If it has a head office, ship to it first: it sends back what it holds. Make again the forms, assignments, decisions, tokens and revocations that are still missing. Then carry the receipts out: devices will send again all that they still have."
      ))
  }
}
