import SatchelCore
import SatchelCrypto

/// One entry of the ledger with all that it names, on its way into a shipment or a refill.
package struct EntryContents {
  package struct File {
    package let hash: Digest
    package let member: OutboundMember
    package let isPhoto: Bool

    package var size: Int { member.entry.size }

    package init(
      hash: Digest, size: Int, isPhoto: Bool, open: @escaping @Sendable () throws -> any ByteSource
    ) {
      self.hash = hash
      self.isPhoto = isPhoto
      member = OutboundMember(
        name: ShipmentHeader.memberName(ofFile: hash), size: size, sha256: hash, open: open)
    }
  }

  let position: Int
  /// Nil if the archive has the entry, and wants only what it names.
  let entry: Bytes?
  package var records: [(hash: Digest, line: PageLine)] = []
  package var files: [File] = []

  package init(position: Int, entry: Bytes?) {
    self.position = position
    self.entry = entry
  }
}
