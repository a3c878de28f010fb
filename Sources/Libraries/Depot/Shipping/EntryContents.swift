import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// One entry of the ledger with all that it names, on its way into a shipment.
struct EntryContents {
  struct File {
    let hash: Digest
    let member: OutboundMember
    let size: Int
    let isPhoto: Bool
  }

  let position: Int
  /// Nil if the archive has the entry, and wants only what it names.
  var entry: Bytes?
  var records: [(hash: Digest, line: PageLine)] = []
  var files: [File] = []
}
