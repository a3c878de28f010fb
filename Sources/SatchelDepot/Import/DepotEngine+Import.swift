import SatchelCore
import SatchelFormat
import SatchelPlatform

extension DepotEngine {
  /// Imports every bundle under `paths`, and writes a receipt for each device heard from.
  package func importBundles(under paths: [Path], options: ImportOptions = ImportOptions()) throws
    -> ImportResult
  {
    try importing(options) { try $0.run(over: paths) }
  }

  func importing(_ options: ImportOptions, _ body: (Importer) throws -> ImportResult) throws
    -> ImportResult
  {
    try store.base.transferring {
      try store.rehearsing(if: options.isDryRun) { try body(Importer(self, options: options)) }
    }
  }

  /// Imports signed work that did not come in a bundle.
  package func importWork(_ delivery: some Delivery, from source: Path, options: ImportOptions)
    throws -> ImportResult
  {
    try importing(options) { try $0.run(delivery, from: source, waitingCopy: nil) }
  }

  /// Imports a bundle that came over a network, and returns its receipt. A refusal is thrown.
  package func answer(_ bundle: any SharedSource, through spool: Spool) throws -> (
    receipt: any SharedSource, warnings: [Warning]
  ) {
    try store.base.transferring {
      let importer = Importer(self, options: ImportOptions(receipts: .none))
      let file = try BundleFile(open(Path("bundle"), content: bundle, as: .bundle))
      let warnings = try importer.run(file, from: file.file.path, waitingCopy: file.file).warnings
      let receipt = try issueReceipt(for: file.header.deviceID)
      let written = try receipt.container.written(to: spool, random: environment.random)
      return (written, warnings + receipt.warnings)
    }
  }

  /// Opens a file that a device encrypted to this depot. Whether its sender is known is not checked.
  package func open(_ path: Path, content: (any SharedSource)? = nil, as kind: FileKind) throws
    -> InboundFile
  {
    let file = try InboundFile(path, content: content, key: .identity(keys.identity), tools: tools)
    let manifest = file.container.manifest
    guard manifest.kind == kind else {
      throw SatchelError(
        .notForThisDepot, "It is a \(manifest.kind.rawValue) file, not a \(kind.rawValue).",
        hint: "Give it to the device that it is for.")
    }
    guard manifest.depotID == id, manifest.addressee == id.description else {
      throw SatchelError(
        .notForThisDepot, "It is addressed to the depot \(manifest.depotID.short).",
        hint: "Take it to the depot that invited its device.")
    }
    return file
  }
}
