import SatchelCore
import SatchelPlatform
import SatchelStorage

/// A folder on a medium into which a device or a depot writes. Threads may share one.
package struct Outbox: Sendable {
  package let folder: Path
  private let tools: MediaTools
  private let staging: Staging

  /// The medium's `satchel/` folder. The medium's own folder is never made: if it is missing, the
  /// stick is not there (X6).
  package init(on medium: Path, tools: MediaTools) throws {
    let files = tools.environment.files
    guard files.isFolder(medium) else { throw Medium.missing(medium) }
    let folder = medium / Medium.folderName
    // Readers follow no link, and what it leads to would not travel.
    let kind = try files.status(of: folder, followingLinks: false)?.kind
    guard kind.isNil(or: .folder) else {
      throw SatchelError(
        .alreadyExists, tr("\(folder) is not a real folder, so nothing was written."),
        hint: tr("Rename it, and try again."))
    }
    try files.makeFolders(folder)
    self.init(folder: folder, tools: tools)
  }

  package init(folder: Path, tools: MediaTools) {
    self.folder = folder
    self.tools = tools
    staging = Staging(in: folder, tools.environment)
  }

  /// Writes a container and its parity.
  ///
  /// - Parameter record: Runs once the file has read back whole and before it gets its name, so
  ///   that no file on a medium is unknown to its writer.
  package func publish(
    _ container: ContainerWriter, parityPercent: Int, warn: (Warning) -> Void,
    record: (WrittenFile) throws -> Void = { _ in }
  ) throws -> WrittenFile {
    let environment = tools.environment
    var parity: Path?
    var isOutOfRoom = false
    var file = try staging.writeAndReadBack(size: container.fileSize) { sink in
      try container.write(random: environment.random, to: sink)
    } meanwhile: { file in
      do {
        parity = try stageParity(of: file, percent: parityPercent)
      } catch let error as SatchelError where error.code == .diskFull {
        isOutOfRoom = true
      }
    }
    let path = folder / Medium.name(of: container.kind, sha256: file.sha256)
    var moves = [(from: file.path, to: path)]
    if let parity { moves.append((parity, path + ".parity")) }
    if isOutOfRoom {
      warn(
        Warning(
          .mediumFull,
          tr("There was no room for the parity of \(path), so damage to it cannot be repaired.")))
    }
    try record(file)
    try environment.files.moveDurably(moves, replacing: false)
    file.path = path
    return file
  }

  /// Call it last. With no warning, all that was written is flushed.
  package func close() -> [Warning] {
    do { try staging.close() } catch { return [Medium.notFlushed(SatchelError(error))] }
    return []
  }

  private func stageParity(of file: WrittenFile, percent: Int) throws -> Path? {
    guard let codec = tools.parity, percent > 0 else { return nil }
    return try staging.writeAndReadBack(size: nil) {
      try codec.writeParity(
        for: tools.environment.files.open(file.path), sha256: file.sha256, percent: percent, to: $0)
    }.path
  }
}
