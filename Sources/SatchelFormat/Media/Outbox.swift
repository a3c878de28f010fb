import SatchelCore
import SatchelCrypto
import SatchelStorage

/// A folder on a medium into which one device or depot writes.
package struct Outbox: Sendable {
  package let folder: Path
  private let tools: MediaTools
  private let temporaryPrefix: String

  /// The medium's `satchel/` folder. The medium's own folder is never made: if it is missing, the
  /// stick is not there (X6).
  package init(on medium: Path, writer: PartyID, tools: MediaTools) throws {
    let files = tools.environment.files
    guard files.isFolder(medium) else { throw Medium.missing(medium) }
    let folder = medium / Medium.folderName
    // Readers follow no link, and what it leads to would not travel.
    guard try files.status(of: folder, followingLinks: false)?.kind ?? .folder == .folder else {
      throw SatchelError(
        .alreadyExists, "\(folder) is not a real folder, so nothing was written.",
        hint: "Rename it, and try again.")
    }
    try files.makeFolders(folder)
    self.init(folder: folder, writer: writer, tools: tools)
  }

  /// The writer must hold its store's transfer lock, since its old temporary files are removed.
  package init(folder: Path, writer: PartyID, tools: MediaTools) {
    (self.folder, self.tools) = (folder, tools)
    temporaryPrefix = ".satchel-\(Digest(of: writer.bytes).short)-"
    let files = tools.environment.files
    let yesterday = tools.environment.now().adding(days: -1)
    for path in (try? files.list(folder)) ?? []
    where path.name.hasPrefix(".satchel-") && path.fileExtension == "tmp" {
      let isAbandoned = (try? files.status(of: path)).map { $0.modified < yesterday } ?? false
      if path.name.hasPrefix(temporaryPrefix) || isAbandoned { try? files.remove(path) }
    }
  }

  /// Writes a container and its parity.
  ///
  /// - Parameter record: Runs once the file has read back whole and before it gets its name, so
  ///   that no file on a medium is unknown to its writer.
  package func publish(
    _ container: ContainerWriter, parityPercent: Int, warn: (Warning) -> Void,
    record: (WrittenFile) throws -> Void
  ) throws -> WrittenFile {
    let environment = tools.environment
    let file = try environment.publish(via: temporary, size: container.fileSize) {
      try container.write(random: environment.random, to: $0)
    } destination: { file in
      try record(file)
      return folder / Medium.name(of: container.kind, sha256: file.sha256)
    }
    guard let codec = tools.parity, parityPercent > 0 else { return file }
    do {
      _ = try environment.publish(
        via: temporary, size: codec.paritySize(forFileOf: file.size, percent: parityPercent)
      ) {
        try codec.writeParity(
          for: environment.files.open(file.path), sha256: file.sha256, percent: parityPercent,
          to: $0)
      } destination: { _ in
        file.path + ".parity"
      }
    } catch let error as SatchelError where error.code == .diskFull {
      warn(
        Warning(
          .mediumFull,
          "There was no room for the parity of \(file.path), so damage to it cannot be repaired."))
    }
    return file
  }

  private var temporary: Path {
    folder / "\(temporaryPrefix)\(Hex.encode(tools.environment.random(4))).tmp"
  }
}
