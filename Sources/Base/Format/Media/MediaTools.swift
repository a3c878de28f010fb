import SatchelCore
import SatchelPlatform

/// What Satchel needs to read and write media.
package struct MediaTools: Sendable {
  package static let defaultParityPercent = 5

  package var environment: Environment
  /// Without it, no parity is written, and damage is only salvaged.
  package var parity: (any ParityCodec)?
  package let scratchFolder: Path

  package init(_ environment: Environment, parity: (any ParityCodec)?, scratchFolder: Path) {
    self.environment = environment
    self.parity = parity
    self.scratchFolder = scratchFolder
  }

  /// Each way in which a parity file nearby can mend `file`: its own first, then those that
  /// have lost their file, in case it was renamed.
  package func firstRepair<Value>(
    of file: any SharedSource, at path: Path,
    accepting accept: (any SharedSource, _ sha256: Digest) throws -> Value?
  ) throws -> Value? {
    guard let codec = parity else { return nil }
    let files = environment.files
    let neighbours = (try? files.list(path.folder)) ?? []
    let names = Set(neighbours.map { $0.name.lowercased() })
    let own = neighbours.filter { $0.name.lowercased() == path.name.lowercased() + ".parity" }
    let others = neighbours.filter { $0.fileExtension == "parity" && !own.contains($0) }
    let paired = others.filter(isPaired)
    let orphans = others.filter { !isPaired($0) }
    func isPaired(_ parity: Path) -> Bool {
      names.contains(String(parity.name.lowercased().dropLast(7)))
    }
    for candidate in own + orphans + paired {
      guard let parity = try? files.open(candidate), let subject = codec.subject(of: parity),
        own.contains(candidate) || codec.resembles(file, parity: parity)
      else { continue }
      try environment.report(ProgressEvent(tr("Repairing \(path.name)")))
      guard
        let mended = try codec.repair(
          file, parity: parity, spool: Spool(in: scratchFolder, environment)),
        let value = try accept(mended, subject.sha256)
      else { continue }
      return value
    }
    return nil
  }
}
