import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

extension MediaTools {
  /// Tests every bundle, shipment and receipt under `paths` against the hash in its name or its parity.
  /// It changes nothing there. Repaired copies go into `destination`, if one is given.
  package func check(_ paths: [Path], repairingTo destination: Path?) throws -> (
    files: [CheckedFile], warnings: [Warning]
  ) {
    var warnings: [Warning] = []
    let finds = try Medium.find(FileKind.travelling, under: paths, environment) {
      warnings.append($0)
    }
    let files = try finds.compactMap { find -> CheckedFile? in
      let file = try check(find.path, repairingTo: destination)
      if file.status != .whole, !file.isRepairable, find.path == find.root,
        let mistake = MistakenFile(at: find.path, environment.files)
      {
        warnings.append(Warning(mistake.error.located(in: "\(find.path)")))
        return nil
      }
      return find.isClaimed || file.status == .whole || file.isRepairable ? file : nil
    }
    return (files, warnings)
  }

  private func check(_ path: Path, repairingTo destination: Path?) throws -> CheckedFile {
    let files = environment.files
    let promised = Medium.promisedHash(of: path)
    var hash: Digest?
    do { hash = try environment.readBack(path) } catch let error as SatchelError
      where error.code != .cancelled
    {}
    let neighbours =
      promised != nil
      ? [path + ".parity"]
      : (try? files.list(path.folder).filter { $0.fileExtension == "parity" }) ?? []
    let match = neighbours.lazy.compactMap { try? files.open($0) }.first {
      hash != nil && parity?.subject(of: $0)?.sha256 == hash
    }
    let own = match ?? (try? files.open(path + ".parity"))
    var result = CheckedFile(
      path: path, status: .whole,
      parity: own.map { parity?.isWhole($0) == true ? .whole : .damaged } ?? .missing)
    let isWhole =
      if let promised { hash?.description.hasPrefix(promised) == true } else { match != nil }
    if isWhole {
      if own != nil, match == nil { result.parity = .damaged }
      return result
    }
    result.status = .damaged
    guard let file = try? files.open(path) else { return result }
    let repair = try firstRepair(of: file, at: path) {
      mended, expected -> (any SharedSource, Digest)? in
      expected.description.hasPrefix(promised ?? "") && (try? Digest(reading: mended)) == expected
        ? (mended, expected) : nil
    }
    guard let (mended, expected) = repair else {
      if promised == nil, own == nil, hash != nil, (try? AgeReader.recognises(file)) == true {
        result.status = .unknown
      }
      return result
    }
    result.isRepairable = true
    result.repairedCopy = try destination.map {
      try save(
        mended, sha256: expected,
        kind: FileKind.travelling.first { $0.fileExtension == path.fileExtension } ?? .bundle,
        in: $0
      )
    }
    return result
  }

  private func save(_ mended: any SharedSource, sha256: Digest, kind: FileKind, in folder: Path)
    throws -> Path
  {
    try environment.files.makeFolders(folder)
    let path = folder / Medium.name(of: kind, sha256: sha256)
    if environment.files.exists(path) {
      if try Medium.matchesName(path, environment) == true { return path }
      throw SatchelError(
        .alreadyExists, "\(path) is there already, and files on a medium are never changed.",
        remedy: .nameAnotherRepairFolder)
    }
    try environment.staging(in: folder) { staging in
      let copy = try staging.writeAndReadBack(size: mended.size) { try mended.stream(to: $0) }
      try environment.files.moveDurably([(copy.path, path)], replacing: false)
      guard let parity else { return }
      try staging.publish(path + ".parity", replacing: true) {
        try parity.writeParity(
          for: mended, sha256: sha256, percent: Self.defaultParityPercent, to: $0)
      }
    }
    return path
  }
}
