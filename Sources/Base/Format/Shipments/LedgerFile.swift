import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// A file with a stretch of a ledger and what that names: a shipment, or a refill.
package final class LedgerFile {
  package let file: InboundFile
  /// The members that damage has taken, among those that were read.
  package private(set) var damaged = Set<String>()
  private let start: MerkleFrontier
  private let end: Checkpoint

  private var manifest: Manifest { file.container.manifest }
  package var fileHashes: [Digest] { manifest.members.filter(Self.isFile).map(\.sha256) }

  package init(_ file: InboundFile, from start: MerkleFrontier, to end: Checkpoint) throws {
    self.file = file
    self.start = start
    self.end = end
    try Limit.shipmentEntries.check(end.length - start.length)
    try Limit.shipmentLineBytes.check(
      manifest.members.filter { !Self.isFile($0) }.reduce(0) { $0 + $1.size })
  }

  /// Checks every page, mending from the parity what it can, and reads the ledger's.
  package func readLedger() throws -> ShippedLedger {
    damaged.formUnion(try file.readMembers { !Self.isFile($0) }.map(\.name))
    guard !damaged.contains(where: { $0.hasPrefix(Section.ledger.rawValue) }) else {
      throw SatchelError.damaged(tr("It is damaged or cut off."))
    }
    var lines: [Bytes] = []
    try file.container.forEachLine(in: .ledger) {
      lines.append($0)
      try Limit.shipmentEntries.check(lines.count)
    }
    return try ShippedLedger(lines, after: start, leadingTo: end)
  }

  /// The pages of a section that are whole. Call `readLedger` first.
  package func pages(of section: Section) -> [ContainerReader.Page] {
    file.container.pages(of: section).filter { page in
      ![page.lines, page.signatures].contains {
        $0.map { damaged.contains(manifest.members[$0].name) } == true
      }
    }
  }

  /// The photos that the depot has let go of in its erasures.
  package func erasedFiles() throws -> Set<Digest> {
    let lines = try pages(of: .erasedFiles).flatMap(file.container.signedLines)
    return Set(lines.compactMap { try? JSONValue(parsing: $0.line).get("sha256") })
  }

  /// Makes durable those of the `wanted` files that it has whole, and returns them.
  package func storeFiles(_ wanted: Set<Digest>, in storage: any PhotoStorage, threads: Int) throws
    -> Set<
      Digest
    >
  {
    var stored = Set<Digest>()
    file.threads = threads
    try storage.withBatch { batch in
      let lost = try file.readMembers { member in
        Self.isFile(member) && wanted.contains(member.sha256)
      } consume: { member, content in
        try batch.stage(content, expecting: member.sha256)
      } intact: { member in
        stored.insert(member.sha256)
      }
      try batch.commit()
      damaged.formUnion(lost.map(\.name))
    }
    return stored
  }

  /// Nil if it has no such file.
  package func bytes(ofFile hash: Digest) throws -> Bytes? {
    guard let index = manifest.members.firstIndex(where: { Self.isFile($0) && $0.sha256 == hash })
    else { return nil }
    try Limit.formFileBytes.check(manifest.members[index].size)
    return try file.container.cursor().bytes(ofMember: index)
  }

  private static func isFile(_ member: Manifest.Member) -> Bool {
    member.name == ShipmentHeader.memberName(ofFile: member.sha256)
  }

}
