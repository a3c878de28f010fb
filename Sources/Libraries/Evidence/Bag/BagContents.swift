import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// A package's files, each with its hash, and with its content if that is read again.
struct BagContents {
  /// By their names within the bag, in lower case, since FAT may have changed it.
  let files: BagIndex
  /// What a Mac or Windows has left behind.
  let desktopFiles: [String]

  /// - Parameter keepingPhotos: For showing them. Verifying needs only their hashes.
  init(_ path: Path, keepingPhotos: Bool = false, _ environment: Environment) throws {
    let index = try BagIndex()
    let reader = try BagReader(path, environment.files)
    var hasher = SHA256()
    var size = 0
    var total = 0
    try workInOrder(next: reader.nextPieces) { pieces in
      pieces.map { piece in
        let name = piece.name.lowercased()
        let hash = piece.isFirst && piece.isLast ? Digest(of: piece.bytes) : nil
        return (piece, name, hash, Self.mostBytesKept(of: name, keepingPhotos: keepingPhotos))
      }
    } consume: { pieces in
      for (piece, name, wholeHash, mostKept) in pieces {
        if piece.isFirst { size = 0 }
        size += piece.bytes.count
        total += piece.bytes.count
        if size <= mostKept { try index.keep(piece.bytes) }
        if wholeHash == nil {
          if piece.isFirst { hasher = SHA256() }
          piece.bytes.withUnsafeBytes(hasher.add)
        }
        guard piece.isLast else { continue }
        let isNew = try index.add(
          name, hash: wholeHash ?? hasher.finish(), isKept: size <= mostKept)
        guard isNew else { throw BagReader.refusal(tr("It holds \(piece.name) twice.")) }
      }
      try environment.report(ProgressEvent(tr("Reading the package"), done: total))
    }
    files = index
    desktopFiles = reader.desktopFiles
    guard try files.findRoot(holding: BagName.declaration) else {
      throw BagReader.refusal(
        tr("It has no \(BagName.declaration), so it is not an evidence package."))
    }
  }

  /// Negative for a file that is never kept.
  private static func mostBytesKept(of name: String, keepingPhotos: Bool) -> Int {
    if Bytes(name).firstIndex(of: Bytes(BagName.photos)) != nil {
      return keepingPhotos ? Limit.photoBytes.maximum : -1
    }
    if name.hasSuffix(".html") { return -1 }
    let isList = [BagName.manifest, BagName.growth, BagName.wholeLedger].contains(
      where: name.hasSuffix)
    return (isList ? Limit.evidenceListBytes : .pageBytes).maximum
  }
}
