import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform

extension DepotEngine {
  package var recovery: Recovery {
    Recovery(
      inbox: recoveryFiles, importer: importer, erasures: erasures, scratchFolder: scratch.path,
      environment: environment)
  }
}

/// Rescues a device's work from its folder. It is here because it needs both sides.
package struct Recovery {
  let inbox: Inbox
  let importer: Importer
  let erasures: Erasures
  let scratchFolder: Path
  let environment: Environment

  /// Imports the signed work in a dead or locked device's folder, even one never heard from.
  ///
  /// - Parameter draftsFolder: Where its drafts go. They are not signed, so they are not imported.
  package func recover(
    deviceStore: Path, draftsTo draftsFolder: Path?, receiptsTo medium: Path? = nil
  ) throws -> (result: ImportResult, drafts: Int) {
    let files = environment.files
    let path = RescuedWork.recoveryFile(inStore: deviceStore)
    guard files.exists(path) else {
      throw SatchelError(
        .storeMissing, tr("\(deviceStore) is not a device's store: it has no \(path.name)."),
        hint: tr("Name the folder that holds device.sqlite."))
    }
    let recovery = try locatingErrors(in: "\(path)") {
      try inbox.open(path).container
    }
    let scratch = scratchFolder / "rescue-\(Hex.encode(environment.random(8)))"
    try files.makeFolders(scratch, isPrivate: true)
    defer { try? files.removeTree(scratch) }
    let work = try RescuedWork(
      store: deviceStore, recovery: recovery, scratch: scratch, environment)
    let drafts = try work.saveDrafts(to: draftsFolder, except: erasures.includes)
    var result = try importer.importWork(
      work, from: deviceStore,
      options: ImportOptions(receipts: medium.map(ImportOptions.ReceiptPlace.on) ?? .none))
    result.warnings += work.warnings
    if work.warnings.contains(where: { $0.code != .wrongState }) {
      result.files[0].status = .partial
      result.files[0].problem = SatchelError(
        .storeDamaged, tr("Part of it could not be read."),
        hint: tr("The warnings name each part. Keep the folder."))
    }
    return (result, drafts)
  }
}
