import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Opens the files that devices encrypt to this depot. Whether a sender is known is not checked.
package struct FileOpener {
  let identity: DepotIdentity
  let tools: MediaTools

  func working(in environment: Environment) -> FileOpener {
    FileOpener(
      identity: identity,
      tools: MediaTools(environment, parity: tools.parity, scratchFolder: tools.scratchFolder))
  }

  package func open(_ path: Path, content: (any SharedSource)? = nil, as kind: FileKind) throws
    -> InboundFile
  {
    let file = try InboundFile(
      path, content: content, key: .identity(identity.keys.identity), tools: tools)
    let manifest = file.container.manifest
    guard manifest.kind == kind else {
      throw SatchelError(
        .notForThisDepot, tr("It is a \(manifest.kind.rawValue) file, not a \(kind.rawValue)."),
        hint: tr("Give it to the device that it is for."))
    }
    guard manifest.depotID == identity.id, manifest.addressee == identity.id.description else {
      throw SatchelError(
        .notForThisDepot, tr("It is addressed to the depot \(manifest.depotID.short)."),
        hint: tr("Take it to the depot that invited its device."))
    }
    return file
  }

  /// A file that cannot be read counts as damaged, so that it blocks no other (F1).
  func openBundle(_ path: Path) throws -> BundleFile {
    do {
      return try BundleFile(open(path, as: .bundle))
    } catch let error as SatchelError
      where [.notFound, .notPermitted, .ioError, .inputInvalid].contains(error.code)
    {
      throw error.restated(as: .fileDamaged)
    }
  }

  /// Whether the file goes on to its proper end, as one that is still being copied does not. One
  /// that cannot be opened has nothing to wait for.
  func isComplete(_ path: Path) -> Bool {
    guard let file = try? tools.environment.files.open(path) else { return true }
    return InboundFile.isComplete(file, key: .identity(identity.keys.identity))
  }
}
