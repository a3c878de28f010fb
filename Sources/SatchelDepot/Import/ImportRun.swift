import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Keeps count during one import: what became of each file, and who is owed a receipt.
struct ImportRun {
  let isDryRun: Bool
  private(set) var result = ImportResult()
  /// Each device heard from, with the folders that held its bundles.
  private(set) var addressees: [Addressee] = []
  /// For each operation counted as `BASE_UNKNOWN`, the file in which it counts.
  private var filesOfUnsettled: [OperationID: Int] = [:]

  init(isDryRun: Bool) { self.isDryRun = isDryRun }

  /// The position of the file that was last started.
  private var current: Int { result.files.count - 1 }

  func hasHeard(from device: PartyID) -> Bool { addressees.contains { $0.device == device } }

  mutating func warn(_ warning: Warning) { result.warnings.append(warning) }

  mutating func add(refused: [ImportedFile]) { result.files += refused }

  mutating func startFile(at path: Path, on medium: Path) {
    result.files.append(ImportedFile(path: path, medium: medium))
  }

  mutating func noteClaims(of header: BundleHeader) {
    result.files[current].deviceID = header.deviceID
    result.files[current].account = header.account
  }

  mutating func noteCondition(of bundle: BundleFile) {
    if bundle.isPartial {
      result.files[current].status = .partial
      result.files[current].problem = .damaged(
        "It is damaged or cut off. What was whole was used, and the rest has no verdict.")
    } else if bundle.file.wasRepaired {
      result.files[current].status = .repaired
    }
  }

  mutating func refuseFile(because error: SatchelError) {
    result.files[current].status = .refused
    result.files[current].problem = error
  }

  mutating func noteRestoredDepot() {
    if !result.warnings.contains(Self.restoredWarning) { warn(Self.restoredWarning) }
  }

  mutating func add(_ outcome: BundleRecorder.Outcome, from device: PartyID) {
    result.files[current].tally = outcome.tally
    result.warnings += outcome.warnings
    // A base that comes later in the same import must not leave a conflict in the summary.
    for id in outcome.baseUnknown { filesOfUnsettled[id] = current }
    for (id, verdict) in outcome.rejudged {
      guard let file = filesOfUnsettled.removeValue(forKey: id) else { continue }
      result.files[file].tally.recount(.conflict(.baseUnknown), as: verdict)
    }

    let index = addressees.firstIndex { $0.device == device } ?? addressees.count
    if index == addressees.count { addressees.append(Addressee(device: device, folders: [])) }
    let folder = result.files[current].path.folder
    if !addressees[index].folders.contains(folder) { addressees[index].folders.append(folder) }
    addressees[index].verdictBytes += outcome.verdictBytes
  }

  private static let restoredWarning = Warning(
    .depotRestored,
    """
    A device has shown a checkpoint that this depot signed but does not have, so this depot was restored from an older copy. \
    Decisions that people made here since that copy are lost, and so are the forms, assignments, tokens and revocations made \
    since. Make those again first, from the same files. Then carry the receipts out: devices will send again all that \
    they still have.
    """)
}
