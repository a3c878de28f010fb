import SatchelCore
import SatchelFormat

/// What a refill holds, by the hashes under which a ledger would name it. Whatever no entry names is
/// never asked for.
struct LostRecords {
  private let contents: LedgerFile
  private var lines: [Digest: SignedLine] = [:]
  /// Those that are durable at the depot.
  let photos: Set<Digest>

  init(in contents: LedgerFile, photos: Set<Digest>) throws {
    self.contents = contents
    self.photos = photos
    for kind in NamedRecord.Kind.allCases {
      for page in kind.section.map(contents.pages) ?? [] {
        for signed in try contents.file.container.signedLines(on: page) {
          lines[kind.hash(of: signed.line)] = signed
        }
      }
    }
  }

  subscript(hash: Digest) -> SignedLine? { lines[hash] }

  func formFile(_ hash: Digest) throws -> Bytes? { try contents.bytes(ofFile: hash) }
}
