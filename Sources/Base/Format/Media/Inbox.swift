import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Opens the files of one kind that are addressed to one device, depot or archive. Whether a file's
/// sender is trusted is for the caller to say.
package struct Inbox {
  /// A file that is not used, and that a person should hear of (F1).
  package struct Refusal {
    package let find: Medium.Find
    package var error: SatchelError
    /// Whether nothing is wrong with it but that it is for somebody else.
    package let isForAnother: Bool
  }

  private let kind: FileKind
  private let key: AgeKey
  private let owner: PartyID
  package let tools: MediaTools

  package init(of kind: FileKind, for owner: PartyID, identities: [AgeIdentity], tools: MediaTools)
  {
    self.kind = kind
    self.owner = owner
    self.tools = tools
    key = .identities(identities)
  }

  /// - Parameter content: Its bytes, if it did not come as a file. The path then only names it.
  package func open(_ path: Path, content: (any SharedSource)? = nil) throws -> InboundFile {
    let file: InboundFile
    do {
      file = try InboundFile(path, content: content, key: key, tools: tools)
    } catch let error as SatchelError where error.code == .notForThisDepot && kind == .shipment {
      throw misaddressed
    } catch let error as SatchelError
      where [.notFound, .notPermitted, .ioError, .inputInvalid].contains(error.code)
    {
      // A file that cannot be read counts as damaged, so that it blocks no other.
      throw error.restated(as: .fileDamaged)
    }
    let manifest = file.container.manifest
    guard manifest.kind == kind, manifest.addressee == owner.description else { throw misaddressed }
    return file
  }

  /// Opens each file and lets `read` make something of it. An error that refuses one file stops no
  /// other. Somebody's own age file is none of Satchel's business, and is passed over (F3).
  package func open<Value>(
    _ finds: [Medium.Find], _ read: (InboundFile, Medium.Find) throws -> Value
  )
    throws -> (opened: [Value], refused: [Refusal])
  {
    var opened: [Value] = []
    var refused: [Refusal] = []
    for find in finds {
      do { opened.append(try read(open(find.path), find)) } catch let error as SatchelError
        where error.refusesOneFile
      {
        guard find.isClaimed || ![.notForThisDepot, .fileDamaged].contains(error.code) else {
          continue
        }
        let mistake = MistakenFile(at: find.path, tools.environment.files)
        let isForAnother = mistake == nil && error.code == .notForThisDepot
        refused.append(
          Refusal(find: find, error: mistake?.error ?? error, isForAnother: isForAnother))
      }
    }
    return (opened, refused)
  }

  /// Whether the file goes on to its proper end, as one that is still being copied does not. One
  /// that cannot be opened has nothing to wait for.
  package func isComplete(_ path: Path) -> Bool {
    guard let file = try? tools.environment.files.open(path) else { return true }
    do { try ContainerReader(file, key: key).cursor().checkEnd() } catch {
      return SatchelError(error).code != .fileDamaged
    }
    return true
  }

  private var misaddressed: SatchelError {
    guard kind == .shipment else {
      return SatchelError(
        .notForThisDepot, tr("It is another kind of file, or is addressed to somebody else."),
        hint: tr("Take it to the device or depot that it is for."))
    }
    // Not translated: an archive has no screens.
    return SatchelError(
      .notForThisDepot, "It is not a shipment for this archive.",
      hint: "Give its depot this archive's keys, and have it ship again.")
  }
}

extension SatchelError {
  /// Whether it refuses one file and blocks no other (F1). Any other failure is the reader's own.
  package var refusesOneFile: Bool {
    [
      .notForThisDepot, .unknownDevice, .unknownDepot, .signatureInvalid, .fileDamaged,
      .formatTooNew, .limitExceeded, .shipmentEarly, .ledgerForked, .keysReplaced, .keysOutdated,
    ].contains(code)
  }
}
