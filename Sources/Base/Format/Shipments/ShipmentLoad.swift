import SatchelCore
import SatchelCrypto

/// What one shipment or refill is to hold: a stretch of the ledger, with what it names.
package final class ShipmentLoad {
  /// These bounds keep memory flat on both sides, and each file within what FAT can hold.
  private static let maxFileBytes = 1 << 30
  private static let maxLineBytes = 16 << 20
  private static let maxEntries = 20_000
  private static let maxFiles = 10_000
  private static let maxFormFileBytes = 32 << 20

  /// What its manifest has beyond the usual.
  private let extraBytes: Int
  package private(set) var positions: Range<Int>
  /// The ledger's tree before the entries, and after them.
  package let start: MerkleFrontier
  package private(set) var end: MerkleFrontier
  package let pages = PageWriter()
  package var files: [EntryContents.File] = []
  private var hashes = Set<Digest>()
  private var fileHashes = Set<Digest>()
  private var fileBytes = 0
  private var formFileBytes = 0

  package init(
    from position: Int, after start: MerkleFrontier, erasedPhotos: [Digest] = [], extraBytes: Int
  )
    throws
  {
    self.extraBytes = extraBytes
    positions = position..<position
    self.start = start
    end = start
    for hash in erasedPhotos { try pages.add(JSONValue.record(["sha256": hash]), to: .erasedFiles) }
  }

  package var entryCount: Int { end.length - start.length }

  /// At most how large its file is, with `contents` if there is one.
  package func size(adding contents: EntryContents? = nil) -> Int {
    let lines = contents.map(Self.lines) ?? []
    let addedLineBytes = lines.reduce(0) { $0 + pages.cost(of: $1) }
    let addedFileBytes = (contents?.files ?? []).reduce(0) { $0 + Self.cost(of: $1) }
    return ContainerSize.ofFile(
      memberBytes: extraBytes + pages.archiveBytes + fileBytes + addedLineBytes + addedFileBytes)
  }

  /// An empty load takes anything, since one photo may be larger than the usual bound.
  package func isFull(for contents: EntryContents) -> Bool {
    !positions.isEmpty
      && (size(adding: contents) > Self.maxFileBytes || pages.archiveBytes > Self.maxLineBytes
        || entryCount >= Self.maxEntries || files.count >= Self.maxFiles
        || formFileBytes > Self.maxFormFileBytes)
  }

  package func add(_ contents: EntryContents) throws {
    positions = positions.lowerBound..<contents.position + 1
    if let entry = contents.entry {
      try pages.add(entry, to: .ledger)
      end.append(MerkleTree.leaf(entry))
    }
    for record in contents.records where hashes.insert(record.hash).inserted {
      try pages.add(record.line)
    }
    for file in contents.files where fileHashes.insert(file.hash).inserted {
      files.append(file)
      fileBytes += Self.cost(of: file)
      if !file.isPhoto { formFileBytes += file.size }
    }
  }

  private static func lines(of contents: EntryContents) -> [PageLine] {
    (contents.entry.map { [PageLine($0, in: .ledger)] } ?? []) + contents.records.map(\.line)
  }

  private static func cost(of file: EntryContents.File) -> Int {
    file.size + ContainerSize.bytesAroundMember
  }
}
