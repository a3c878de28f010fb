import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// A shipment on a stick, addressed to this archive and signed by the depot that it names. Whether
/// that depot is trusted is for the caller to say.
final class Shipment {
  let file: InboundFile
  let header: ShipmentHeader
  /// As it tells them.
  let keys: DepotKeys
  /// The members that damage has taken, among those that were read.
  private(set) var damaged = Set<String>()

  private var manifest: Manifest { file.container.manifest }

  var fileHashes: [Digest] { manifest.members.filter(Self.isFile).map(\.sha256) }
  var positions: Range<Int> { header.start.length..<header.checkpoint.checkpoint.length }

  init(_ file: InboundFile) throws {
    self.file = file
    header = try file.header { try ShipmentHeader(json: $0.fields) }
    let end = header.checkpoint
    guard let keys = DepotKeys(toldIn: file.container.manifest), end.depotID == keys.id,
      end.isSigned(by: keys.signingKey), header.start.length <= end.checkpoint.length
    else { throw SatchelError.altered("Its checkpoint is not its sender's.") }
    self.keys = keys
    try Limit.shipmentEntries.check(positions.count)
    try Limit.shipmentLineBytes.check(
      manifest.members.filter { !Self.isFile($0) }.reduce(0) { $0 + $1.size })
  }

  /// Checks every page, mending from the parity what it can, and reads the ledger's.
  func readLedger() throws -> ShippedLedger {
    damaged.formUnion(try file.readMembers { !Self.isFile($0) }.map(\.name))
    guard !damaged.contains(where: { $0.hasPrefix(Section.ledger.rawValue) }) else {
      throw SatchelError.damaged("It is damaged or cut off.")
    }
    var lines: [Bytes] = []
    try file.container.forEachLine(in: .ledger) {
      lines.append($0)
      try Limit.shipmentEntries.check(lines.count)
    }
    return try ShippedLedger(lines, after: header.start, leadingTo: header.checkpoint.checkpoint)
  }

  /// The pages of a section that are whole. Call `readLedger` first.
  func pages(of section: Section) -> [ContainerReader.Page] {
    file.container.pages(of: section).filter { page in
      ![page.lines, page.signatures].contains {
        $0.map { damaged.contains(manifest.members[$0].name) } == true
      }
    }
  }

  /// The photos that the depot has let go of in its erasures.
  func erasedFiles() throws -> Set<Digest> {
    let lines = try pages(of: .erasedFiles).flatMap(file.container.signedLines)
    return Set(lines.compactMap { try? JSONValue(parsing: $0.line).get("sha256") })
  }

  /// Makes durable those of the `wanted` files that it has whole, and returns them.
  func storeFiles(_ wanted: Set<Digest>, in storage: any PhotoStorage, threads: Int) throws -> Set<
    Digest
  > {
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

  private static func isFile(_ member: Manifest.Member) -> Bool {
    member.name == ShipmentHeader.memberName(ofFile: member.sha256)
  }

}
